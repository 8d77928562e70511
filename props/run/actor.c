/* A Kokkos program on simulated GPUs that does what its arguments say, one step each, in order. Its
 * output is the same on every run, and shows whatever a tool could have disturbed. */
#include <dlfcn.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/conform/player/expand.h"
#include "src/sim/gpu.h"

#define SAY(...) dprintf(STDOUT_FILENO, __VA_ARGS__)
#define CUDA_ID(device, instance) (0x02000000u + (unsigned)(device)*0x20000u + (instance))
#define SERIAL_ID 0x00000001u
#define STATUS_FROM_HANDLER 7

/* Each activity that may overlap another has a slot of the player's. */
enum {
    MAIN_SLOT,
    THREAD_SLOT,
    OPEN_SLOT
};

static int device;
static cudaStream_t stream;
static volatile sig_atomic_t interruptions, group_signals, leader_signals;

static void call(dc_callback callback, const char *label, uint32_t devid, uint32_t slot)
{
    errno = EDOM;
    dc_player_call(&(dc_tool_call){DC_PART_ROUND, callback, label, "Host", devid, .slot = slot}, 0);
    if (errno != EDOM)
        SAY("%s changed errno\n", dc_callback_names[callback]);
}

static void kernel(uint32_t devid, cudaStream_t on, uint32_t slot)
{
    call(DC_ON_begin_parallel_for, "kernel", devid, slot);
    if (on && gpu_launch_nothing(on))
        SAY("a launch failed\n");
    call(DC_ON_end_parallel_for, NULL, 0, slot);
}

static void start(void)
{
    static dc_program build = {
        .backends = {DC_TYPE_CUDA}, 1, .default_instance.type = DC_TYPE_CUDA};
    static dc_expansion expansion;
    if (!stream && (cudaSetDevice(device) || cudaStreamCreate(&stream)))
        errx(2, "no device %d", device);
    if (dc_release_parse("4.6.01", &build.release) != DC_OK)
        abort();
    dc_expand_program(&build, "./actor", false, &expansion);
    expansion.list.labels_are_kept = true; /* so that a signal handler finds malloc() idle */
    dc_player_load(&expansion.list, NULL);
    const char *list = getenv("KOKKOS_TOOLS_LIBS");
    if (list) {
        char *first = strndup(list, strcspn(list, ";"));
        void *tool = dlopen(first, RTLD_NOW | RTLD_GLOBAL);
        if (!tool)
            errx(2, "%s", dlerror());
        free(first);
        dc_player_bind(tool);
    }
    dc_player_play(DC_PART_START, 1);
}

static void finalize(void)
{
    dc_player_play(DC_PART_END, 1);
}

static void kernels(int count)
{
    while (count-- > 0)
        kernel(CUDA_ID(device, 2), stream, MAIN_SLOT);
}

static void fence(void)
{
    call(DC_ON_begin_fence, "fence", CUDA_ID(device, 2), MAIN_SLOT);
    cudaStreamSynchronize(stream);
    call(DC_ON_end_fence, NULL, 0, MAIN_SLOT);
}

static void choose_device(int ordinal)
{
    device = ordinal;
}

/* The planted errors. */

static void overflow(void)
{
    kernel(0x01020001u, NULL, MAIN_SLOT); /* OpenMP, with a device */
}

static void wrong_device(void)
{
    kernel(CUDA_ID(device + 1, 3), stream, MAIN_SLOT);
}

static void wrong_end(void)
{
    call(DC_ON_begin_parallel_for, "kernel", SERIAL_ID, OPEN_SLOT);
    call(DC_ON_end_parallel_scan, NULL, 0, OPEN_SLOT);
}

static void default_instance(void)
{
    call(DC_ON_push_profile_region, "solve", 0, MAIN_SLOT);
    kernel(CUDA_ID(device, DC_DEFAULT_INSTANCE), stream, MAIN_SLOT);
    call(DC_ON_pop_profile_region, NULL, 0, MAIN_SLOT);
}

/* What may befall a process. */

static void limit(int resource)
{
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit now;
    getrlimit(resource, &now);
    setrlimit(resource, &(struct rlimit){0, now.rlim_max});
}

static void close_descriptors(int from)
{
    for (int descriptor = from; descriptor < 64; descriptor++)
        close(descriptor);
}

static void *launch_for_ever(void *unused)
{
    for (;;) {
        kernel(SERIAL_ID, NULL, THREAD_SLOT);
        sched_yield();
    }
    return unused;
}

static void start_thread(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, launch_for_ever, NULL) != 0)
        abort();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* The child works on the host, since no GPU runtime survives a fork. */
static void fork_child(int finalizes)
{
    pid_t child = fork();
    if (child == 0) {
        kernel(SERIAL_ID, NULL, OPEN_SLOT);
        if (finalizes)
            finalize();
        exit(5);
    }
    int status;
    while (waitpid(child, &status, 0) < 0)
        continue;
    SAY("the child ended with %#x\n", (unsigned)status);
}

static int interruption;

static void interrupt(int unused)
{
    int error = errno;
    (void)unused;
    interruptions++;
    if (interruption >= 2)
        finalize();
    if (interruption == 1 || interruption == 3)
        exit(STATUS_FROM_HANDLER);
    if (interruption == 2)
        _exit(STATUS_FROM_HANDLER);
    errno = error;
}

/* A signal lands at any point of a kernel. Its handler returns (0), exits (1), finalises and calls
 * _exit (2), or finalises and exits (3). */
static void interrupt_kernels(int how)
{
    interruption = how % 4;
    interruptions = 0;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 1 + how / 4}, NULL);
    while (!interruptions)
        kernel(SERIAL_ID, NULL, MAIN_SLOT);
}

static void count_signal(int number)
{
    group_signals += number == SIGUSR1;
    leader_signals += number == SIGUSR2;
}

/* As a scheduler would: the whole job, and then the process that it started. */
static void signal_job(void)
{
    sigset_t second, before;
    sigemptyset(&second);
    sigaddset(&second, SIGUSR2);
    sigprocmask(SIG_BLOCK, &second, &before);
    struct sigaction counting = {.sa_handler = count_signal};
    sigaction(SIGUSR1, &counting, NULL);
    sigaction(SIGUSR2, &counting, NULL);
    leader_signals = 0;
    kill(0, SIGUSR1);
    kill(getpgrp(), SIGUSR2);
    while (!leader_signals)
        sigsuspend(&before);
    sigprocmask(SIG_SETMASK, &before, NULL);
    SAY("%d signals to the group\n", (int)group_signals);
}

static void kill_job(int number)
{
    kill(0, number);
}

static void kill_leader(int number)
{
    kill(getpgrp(), number);
    for (;;)
        pause();
}

static void kill_self(int number)
{
    raise(number);
}

static void show_state(void)
{
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number <= SIGSYS; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        SAY("%c", sigismember(&blocked, number) ? 'b' : action.sa_handler == SIG_DFL ? '.' : 'h');
    }
    int descriptor = open("/dev/null", O_RDONLY), current = -1;
    close(descriptor);
    cudaGetDevice(&current);
    SAY(" descriptor %d, device %d, error %d, child %d\n", descriptor, current, cudaGetLastError(),
        waitpid(-1, NULL, WNOHANG));
}

static const struct {
    const char *name;
    void (*plain)(void);
    void (*numbered)(int);
} steps[] = {
    {"device", .numbered = choose_device},
    {"start", .plain = start},
    {"finalize", .plain = finalize},
    {"kernels", .numbered = kernels},
    {"fence", .plain = fence},
    {"overflow", .plain = overflow},
    {"wrong-device", .plain = wrong_device},
    {"wrong-end", .plain = wrong_end},
    {"default-instance", .plain = default_instance},
    {"limit", .numbered = limit},
    {"close", .numbered = close_descriptors},
    {"thread", .plain = start_thread},
    {"fork", .numbered = fork_child},
    {"interrupt", .numbered = interrupt_kernels},
    {"signal-job", .plain = signal_job},
    {"kill-job", .numbered = kill_job},
    {"kill-leader", .numbered = kill_leader},
    {"kill", .numbered = kill_self},
    {"show", .plain = show_state},
    {"exit", .numbered = exit},
    {"_exit", .numbered = _exit},
};

/* A step is NAME, or NAME=NUMBER. */
static void take_step(const char *word)
{
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < DC_COUNT(steps); i++) {
        if (strlen(steps[i].name) != length || strncmp(word, steps[i].name, length))
            continue;
        if (steps[i].plain)
            steps[i].plain();
        else
            steps[i].numbered((int)strtol(word + length + (word[length] == '='), NULL, 10));
        return;
    }
    errx(2, "there is no step '%s'", word);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        take_step(argv[i]);
    return 0;
}
