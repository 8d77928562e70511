/* Plays Kokkos in a tight loop: `launcher TOOL.so PAIRS [OPTION...]` begins and ends so many
 * kernels, and prints the resident memory in KiB after the first thousandth of them and after all.
 * In a paired benchmark it takes turns instead, and gives a kernel's CPU time.
 *
 *   after=N       first gives so many instances a kernel and a fence, then stays on the last
 *   instances=N   goes round so many instances
 *   labels=N      first gives so many labels a kernel, then goes round them
 *   threads=N     so many threads launch at once, each on a core and an instance of its own */
#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <stdio.h>

#include "bench/turns.h"
#include "src/conform/player/expand.h"

#define DEFAULT_INSTANCE 0x02000001u /* of Cuda */
#define THREADS_MAX 256

static dc_begin_callback *begin;
static dc_end_callback *end;
static long after = 1, instances = 1, labels = 1, threads = 1;
static char (*label_texts)[32];

static long resident_kib(void)
{
    char line[256];
    long kib = -1;
    FILE *status = fopen("/proc/self/status", "re");
    while (status && fgets(line, sizeof line, status))
        if (!strncmp(line, "RssAnon:", strlen("RssAnon:")))
            kib = strtol(line + strlen("RssAnon:"), NULL, 10);
    if (status)
        fclose(status);
    return kib;
}

static void launch(long pairs, uint32_t devid)
{
    for (long i = 0, label = 0, instance = 0; i < pairs; i++) {
        uint64_t id = 0;
        begin(label_texts[label], devid + (uint32_t)instance, &id);
        end(id);
        label = label + 1 < labels ? label + 1 : 0;
        instance = instance + 1 < instances ? instance + 1 : 0;
    }
}

static void use_each_once(void)
{
    for (uint32_t i = 0; after > 1 && i < after; i++) {
        dc_slot slot;
        launch(1, DEFAULT_INSTANCE + i);
        dc_player_deliver(
            &(dc_tool_call){.callback = DC_ON_begin_fence, .number = DEFAULT_INSTANCE + i}, "wait",
            &slot);
        dc_player_deliver(&(dc_tool_call){.callback = DC_ON_end_fence}, NULL, &slot);
    }
    launch(labels, DEFAULT_INSTANCE);
}

static struct {
    pthread_barrier_t barrier;
    long count;
    double cpu_ns[THREADS_MAX];
} team;

/* Down from the last, where a single thread runs. */
static void pin_to_own_core(long thread)
{
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    int cpu = CPU_SETSIZE;
    for (long left = thread % CPU_COUNT(&allowed); left >= 0; left -= CPU_ISSET(cpu, &allowed) != 0)
        cpu--;
    bench_pin(cpu);
}

static void *take_part(void *number)
{
    long thread = (long)(intptr_t)number;
    pin_to_own_core(thread);
    for (;;) {
        pthread_barrier_wait(&team.barrier);
        double before = bench_now_ns(CLOCK_THREAD_CPUTIME_ID);
        launch(team.count, DEFAULT_INSTANCE + (uint32_t)thread);
        team.cpu_ns[thread] = bench_now_ns(CLOCK_THREAD_CPUTIME_ID) - before;
        pthread_barrier_wait(&team.barrier);
    }
    return NULL;
}

static double take_turn(long count, void *unused)
{
    (void)unused;
    team.count = count;
    pthread_barrier_wait(&team.barrier);
    pthread_barrier_wait(&team.barrier);
    double sum = 0;
    for (long i = 0; i < threads; i++)
        sum += team.cpu_ns[i];
    return sum / (double)threads;
}

static void take_turns(void)
{
    pthread_barrier_init(&team.barrier, NULL, (unsigned)threads + 1);
    for (intptr_t i = 0; i < threads; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, take_part, (void *)i))
            errx(2, "cannot start %ld threads", threads);
    }
    bench_take_turns(take_turn, NULL, false);
}

static bool read_option(const char *word, const char *name, long most, long *out)
{
    if (strncmp(word, name, strlen(name)))
        return false;
    *out = strtol(word + strlen(name), NULL, 10);
    return *out >= 1 && *out <= most;
}

static void start(const char *path)
{
    static dc_program program;
    static dc_expansion expansion;
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        errx(2, "%s", dlerror());
    *(void **)&begin = dlsym(library, "kokkosp_begin_parallel_for");
    *(void **)&end = dlsym(library, "kokkosp_end_parallel_for");
    if (!begin || !end)
        errx(2, "%s has no callbacks for parallel_for", path);
    dc_program_start(&program, dc_release_newest(), DC_TYPE_CUDA, DC_TYPE_SERIAL, 0);
    dc_expand_program(&program, "./launcher", false, &expansion);
    dc_player_bind(library);
    dc_player_load(&expansion.list, NULL);
    dc_player_play(DC_PART_START, 1);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(2, "usage: launcher TOOL.so PAIRS [after=N] [instances=N] [labels=N] [threads=N]");
    for (int i = 3; i < argc; i++)
        if (!read_option(argv[i], "after=", DC_INSTANCE_MAX, &after) &&
            !read_option(argv[i], "instances=", DC_INSTANCE_MAX, &instances) &&
            !read_option(argv[i], "labels=", 1000000, &labels) &&
            !read_option(argv[i], "threads=", THREADS_MAX, &threads))
            errx(2, "bad option %s", argv[i]);
    if (!(label_texts = calloc((size_t)labels, sizeof *label_texts)))
        errx(2, "out of memory");
    for (long i = 0; i < labels; i++)
        snprintf(label_texts[i], sizeof *label_texts, labels > 1 ? "triad %ld" : "triad", i);
    start(argv[1]);
    if (bench_is_paired()) {
        take_turns();
    } else {
        long pairs = strtol(argv[2], NULL, 10);
        uint32_t devid = DEFAULT_INSTANCE + (uint32_t)after - 1;
        use_each_once();
        launch(pairs / 1000, devid);
        long early = resident_kib();
        launch(pairs - pairs / 1000, devid);
        printf("resident %ld %ld\n", early, resident_kib());
    }
    dc_player_play(DC_PART_END, 1);
    return 0;
}
