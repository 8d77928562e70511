#include <criterion/criterion.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "props/sampler/start.h"
#include "src/inprocess/sampler/counts.h"
#include "src/inprocess/sampler/guest.h"

enum {
    THREADS = 8,
    EACH = 10000,
    KERNELS = THREADS * EACH
};

/* The devid numbers the kernel, and comes back within the child's id. Relaxed, or these would
 * order the threads and hide the sampler's races from ThreadSanitizer. */
static _Atomic unsigned begins[KERNELS], ends[KERNELS], bad_ids;
static uint64_t ids[KERNELS];
static const uint64_t high_bits = 0xFEDCBA9800000000u;

static void child_begin(const char *label, uint32_t devid, uint64_t *id)
{
    (void)label;
    atomic_fetch_add_explicit(&begins[devid], 1, memory_order_relaxed);
    *id = high_bits | devid;
}

static void child_end(uint64_t id)
{
    atomic_fetch_add_explicit(id - high_bits < KERNELS ? &ends[id - high_bits] : &bad_ids, 1,
                              memory_order_relaxed);
}

static void start(const char *percent, const char *skip, const char *summary)
{
    start_sampler((const char *[DC_SAMPLE_VARIABLES]){[DC_SAMPLE_PROB] = percent,
                                                      [DC_SAMPLE_SKIP] = skip,
                                                      [DC_SAMPLE_SEED] = "2",
                                                      [DC_SAMPLE_SUMMARY] = summary},
                  &(dc_tool){.begin_parallel_for = child_begin, .end_parallel_for = child_end});
}

static void begin(uint32_t kernel)
{
    static const char *const labels[] = {"set", "copy", "scale", "add", "triad"};
    kokkosp_begin_parallel_for(labels[kernel % 5], kernel, &ids[kernel]);
}

static pthread_barrier_t barrier;

/* In batches: begin some, then end the odd ones of its own and the even ones of its neighbour. */
static void *launch_and_swap(void *opaque)
{
    enum {
        BATCH = 500
    };
    uint32_t own = (uint32_t)(uintptr_t)opaque * EACH, neighbours = (own + EACH) % KERNELS;
    for (uint32_t batch = 0; batch < EACH; batch += BATCH) {
        for (uint32_t i = batch; i < batch + BATCH; i++)
            begin(own + i);
        pthread_barrier_wait(&barrier);
        for (uint32_t i = batch; i < batch + BATCH; i++)
            kokkosp_end_parallel_for(ids[(i % 2 ? own : neighbours) + i]);
    }
    return NULL;
}

static int ascending(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static unsigned paired_samples(void)
{
    unsigned samples = 0, unpaired = bad_ids;
    for (size_t i = 0; i < KERNELS; i++) {
        samples += begins[i];
        unpaired += begins[i] != ends[i];
    }
    cr_expect_eq(unpaired, 0);
    return samples;
}

static unsigned run_eight_threads(void)
{
    pthread_t threads[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (uintptr_t i = 0; i < THREADS; i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, launch_and_swap, (void *)i), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    qsort(ids, KERNELS, sizeof *ids, ascending);
    unsigned repeated = 0;
    for (size_t i = 1; i < KERNELS; i++)
        repeated += ids[i] == ids[i - 1];
    cr_expect_eq(repeated, 0);
    return paired_samples();
}

Test(threads, every_kernel_at_100_percent)
{
    start("100", NULL, NULL);
    cr_expect_eq(run_eight_threads(), KERNELS);
}

Test(threads, each_keeps_its_period)
{
    start(NULL, "99", NULL);
    cr_expect_eq(run_eight_threads(), KERNELS / 100);
}

/* Whichever thread gets which sequence, the same eight are used, so the count is fixed. */
Test(threads, each_draws_its_own_samples)
{
    start("10", NULL, NULL);
    unsigned samples = run_eight_threads(), together = 0;
    cr_expect(samples > 7660 && samples < 8340, "%u is 4 standard deviations off", samples);
    for (size_t i = 0; i < EACH; i++)
        together += begins[i] && begins[EACH + i];
    cr_expect_lt(together, 200, "two threads share %u of about 1000 samples, not about 100",
                 together);
}

Test(threads, the_summary_loses_no_count)
{
    start("50", NULL, "on");
    uint64_t samples = run_eight_threads(), timed = 0, labels = 0;
    for (const dc_sampled_label *label = dc_labels_newest(); label; label = label->older) {
        dc_timings timings;
        labels += dc_counts_sum(label, &timings) == KERNELS / 5;
        timed += timings.random.count;
    }
    cr_expect_eq(labels, 5);
    cr_expect_eq(timed, samples);
}

static void *launch_one(void *kernel)
{
    begin((uint32_t)(uintptr_t)kernel);
    kokkosp_end_parallel_for(ids[(uintptr_t)kernel]);
    return NULL;
}

static void on_a_new_thread(void *(*run)(void *), uintptr_t argument)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, (void *)argument) || pthread_join(thread, NULL))
        cr_assert_fail("no thread");
}

Test(threads, short_lived_ones_complete_periods_together)
{
    start(NULL, "9", NULL);
    for (uintptr_t i = 0; i < 200; i++)
        on_a_new_thread(launch_one, i);
    cr_expect_eq(paired_samples(), 20);
}

static void *end_a_thousand(void *unused)
{
    for (size_t i = 0; i < 1000; i++)
        kokkosp_end_parallel_for(ids[i]);
    return unused;
}

/* The low 24 bits of a sample's id say which slot it has. */
Test(threads, slots_ended_elsewhere_are_used_again)
{
    start("100", NULL, NULL);
    uint64_t highest_slot = 0;
    for (int round = 0; round < 50; round++) {
        for (uint32_t i = 0; i < 1000; i++) {
            begin(i);
            highest_slot = (ids[i] & 0xFFFFFF) > highest_slot ? ids[i] & 0xFFFFFF : highest_slot;
        }
        on_a_new_thread(end_a_thousand, 0);
    }
    cr_expect_eq(paired_samples(), 50000);
    cr_expect_lt(highest_slot, 1024);
}

static atomic_bool stopping;

static void *keep_launching(void *kernel)
{
    while (!stopping) {
        launch_one(kernel);
        dc_guest_lock(); /* as if stopped while it adds a label */
        usleep(2000);
        dc_guest_unlock();
        usleep(200);
    }
    return NULL;
}

Test(threads, a_fork_among_them_leaves_a_working_child, .timeout = 50)
{
    start("100", NULL, "on");
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, keep_launching, (void *)1), 0);
    while (!ends[1])
        sched_yield();
    for (int i = 0; i < 20; i++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(10);
            launch_one(NULL);
            _exit(ends[0] == 1 ? 0 : 1);
        }
        int status = -1;
        waitpid(child, &status, 0);
        cr_assert_eq(status, 0);
    }
    stopping = true;
    pthread_join(thread, NULL);
    paired_samples();
}
