/* Not on Criterion, whose runner maps its memory where ThreadSanitizer allows none. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "props/sampler/start.h"
#include "src/sampler/labels.h"

enum {
    THREADS = 8,
    EACH = 10000,
    KERNELS = THREADS * EACH
};

#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0 : (printf("line %d: not so: %s\n", __LINE__, #condition), exit(1)))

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
    EXPECT(unpaired == 0);
    return samples;
}

static unsigned run_eight_threads(void)
{
    pthread_t threads[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (uintptr_t i = 0; i < THREADS; i++)
        EXPECT(pthread_create(&threads[i], NULL, launch_and_swap, (void *)i) == 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    qsort(ids, KERNELS, sizeof *ids, ascending);
    unsigned repeated = 0;
    for (size_t i = 1; i < KERNELS; i++)
        repeated += ids[i] == ids[i - 1];
    EXPECT(repeated == 0);
    return paired_samples();
}

static void every_kernel_at_100_percent(void)
{
    start("100", NULL, NULL);
    EXPECT(run_eight_threads() == KERNELS);
}

static void each_keeps_its_period(void)
{
    start(NULL, "99", NULL);
    EXPECT(run_eight_threads() == KERNELS / 100);
}

/* Whichever thread gets which stream, the same eight are used, so the count is fixed. */
static void each_draws_its_own_samples(void)
{
    start("10", NULL, NULL);
    unsigned samples = run_eight_threads(), together = 0;
    EXPECT(samples > 7660 && samples < 8340); /* 4 standard deviations */
    for (size_t i = 0; i < EACH; i++)
        together += begins[i] && begins[EACH + i];
    EXPECT(together < 200); /* about 100 of 1000 by chance */
}

static void the_summary_loses_no_count(void)
{
    start("50", NULL, "on");
    uint64_t samples = run_eight_threads(), timed = 0, labels = 0;
    for (const dc_label *label = dc_labels_newest(); label; label = label->older) {
        labels += label->calls == KERNELS / 5;
        timed += label->random.count;
    }
    EXPECT(labels == 5);
    EXPECT(timed == samples);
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
    EXPECT(!pthread_create(&thread, NULL, run, (void *)argument) && !pthread_join(thread, NULL));
}

static void short_lived_ones_complete_periods_together(void)
{
    start(NULL, "9", NULL);
    for (uintptr_t i = 0; i < 200; i++)
        on_a_new_thread(launch_one, i);
    EXPECT(paired_samples() == 20);
}

static void *end_a_thousand(void *unused)
{
    for (size_t i = 0; i < 1000; i++)
        kokkosp_end_parallel_for(ids[i]);
    return unused;
}

/* The low 24 bits of a sample's id say which slot it has. */
static void slots_ended_elsewhere_are_used_again(void)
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
    EXPECT(paired_samples() == 50000);
    EXPECT(highest_slot < 1024);
}

static atomic_bool stopping;

static void *keep_launching(void *kernel)
{
    while (!stopping)
        launch_one(kernel);
    return NULL;
}

/* At 100% with a summary, the other thread holds the lock much of the time. */
static void a_fork_among_them_leaves_a_working_child(void)
{
    start("100", NULL, "on");
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, keep_launching, (void *)1) == 0);
    while (!ends[1])
        sched_yield();
    for (int i = 0; i < 40; i++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(20);
            launch_one(NULL);
            _exit(ends[0] == 1 ? 0 : 1);
        }
        int status = -1;
        waitpid(child, &status, 0);
        EXPECT(status == 0);
    }
    stopping = true;
    pthread_join(thread, NULL);
    paired_samples();
}

#define RUN(test) run_in_own_process(#test, test)

static bool run_in_own_process(const char *name, void (*test)(void))
{
    int status = -1;
    fflush(stdout);
    if (fork() == 0) {
        test();
        exit(0);
    }
    wait(&status);
    printf("%-7s %s\n", status ? "not ok" : "ok", name);
    return status == 0;
}

int main(void)
{
    bool passed = true;
    passed &= RUN(every_kernel_at_100_percent);
    passed &= RUN(each_keeps_its_period);
    passed &= RUN(each_draws_its_own_samples);
    passed &= RUN(the_summary_loses_no_count);
    passed &= RUN(short_lived_ones_complete_periods_together);
    passed &= RUN(slots_ended_elsewhere_are_used_again);
    passed &= RUN(a_fork_among_them_leaves_a_working_child);
    return !passed;
}
