#include "src/command/conform/supervise.h"

#include <dirent.h>
#include <errno.h>
#include <execinfo.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/base/system/clock.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"
#include "src/command/conform/stage.h"

#define TICK_SECONDS 0.01
#define TIMEOUTS_PER_RUN 10

static sigset_t awaited_signals(void)
{
    static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    for (size_t i = 0; i < DC_COUNT(interruptions); i++) {
        struct sigaction action;
        if (sigaction(interruptions[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, interruptions[i]);
    }
    return set;
}

bool dc_supervisor_open(dc_supervisor *supervisor)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    snprintf(supervisor->directory, PATH_MAX, "%s/devcheck-conform-XXXXXX", parent);
    supervisor->notes =
        mmap(NULL, sizeof(dc_notes), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (supervisor->notes == MAP_FAILED || !mkdtemp(supervisor->directory)) {
        dc_say("cannot make a scratch directory in '%s' (TMPDIR): %s", dc_shown(parent).text,
               strerror(errno));
        return false;
    }
    void *frame;
    backtrace(&frame, 1); /* the first call loads a library, which a signal handler must not do */
    signal(SIGCHLD, SIG_DFL);
    sigset_t awaited = awaited_signals();
    sigprocmask(SIG_BLOCK, &awaited, &supervisor->old_mask);
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    if (place->level > 0)
        remove(path);
    return 0;
}

static void empty_directory(const dc_supervisor *supervisor)
{
    chmod(supervisor->directory, 0700); /* a scenario may have locked it */
    nftw(supervisor->directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

void dc_supervisor_close(dc_supervisor *supervisor)
{
    empty_directory(supervisor);
    rmdir(supervisor->directory);
    munmap(supervisor->notes, sizeof(dc_notes));
    sigprocmask(SIG_SETMASK, &supervisor->old_mask, NULL);
}

static uint64_t progress_of(const dc_notes *notes)
{
    uint64_t sum = notes->phase;
    for (size_t i = 0; i < DC_THREADS_MAX; i++)
        sum += notes->threads[i].progress;
    return sum;
}

/* The text of a small file under /proc; empty if the process has gone. */
DC_PRINTF(2) static void read_proc(char text[512], const char *format, ...)
{
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    FILE *file = fopen(path, "re");
    text[file ? fread(text, 1, 511, file) : 0] = '\0';
    if (file)
        fclose(file);
}

/* A thread that waits for a core or for the disk is not asleep, however long it waits. */
static bool is_asleep(pid_t pid)
{
    char text[512];
    snprintf(text, sizeof text, "/proc/%d/task", pid);
    DIR *threads = opendir(text);
    bool asleep = true;
    for (struct dirent *thread; threads && asleep && (thread = readdir(threads));) {
        if (thread->d_name[0] == '.')
            continue;
        read_proc(text, "/proc/%d/task/%s/stat", pid, thread->d_name);
        const char *after_name = strrchr(text, ')');
        asleep = !after_name || (after_name[2] != 'R' && after_name[2] != 'D');
    }
    if (threads)
        closedir(threads);
    return asleep;
}

static uint64_t resident_mib(pid_t pid)
{
    char text[512];
    read_proc(text, "/proc/%d/statm", pid);
    return strtoull(text + strcspn(text, " "), NULL, 10) * (uint64_t)getpagesize() >> 20;
}

typedef struct {
    pid_t pid;
    clockid_t cpu_clock;
    uint64_t progress;
    double cpu_at_progress, asleep, asleep_in_all;
} watch;

/* Called once a tick. Neither measure runs while the child is only waiting for a busy machine. */
static bool is_past_a_limit(dc_supervisor *supervisor, watch *w)
{
    double cpu = dc_clock_seconds(w->cpu_clock), slept = is_asleep(w->pid) ? TICK_SECONDS : 0;
    uint64_t progress = progress_of(supervisor->notes);
    w->asleep += slept;
    w->asleep_in_all += slept;
    if (progress != w->progress) {
        w->progress = progress;
        w->cpu_at_progress = cpu;
        w->asleep = 0;
    }
    if (resident_mib(w->pid) > DC_MEMORY_LIMIT_MIB)
        supervisor->ending = DC_OUT_OF_MEMORY;
    else if (cpu - w->cpu_at_progress > supervisor->timeout)
        supervisor->ending = DC_SPINS;
    else if (w->asleep > supervisor->timeout)
        supervisor->ending = DC_BLOCKS;
    else if (cpu + w->asleep_in_all > TIMEOUTS_PER_RUN * supervisor->timeout)
        supervisor->ending = DC_TOO_SLOW;
    return supervisor->ending != DC_EXITED;
}

static bool has_ended(pid_t pid)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

/* Returns the signal that interrupted the wait, or 0. The child is left to be reaped. */
static int await(dc_supervisor *supervisor, pid_t pid)
{
    watch w = {.pid = pid, .cpu_clock = CLOCK_MONOTONIC};
    clock_getcpuclockid(pid, &w.cpu_clock);
    w.cpu_at_progress = dc_clock_seconds(w.cpu_clock);
    sigset_t awaited = awaited_signals();
    do {
        int got = sigtimedwait(&awaited, NULL, &(struct timespec){.tv_nsec = TICK_SECONDS * 1e9});
        if (got > 0 && got != SIGCHLD)
            return got;
        if (got < 0 && is_past_a_limit(supervisor, &w))
            break;
    } while (!has_ended(pid));
    return 0;
}

static void reap(dc_supervisor *supervisor, pid_t pid)
{
    int status = 0;
    kill(-pid, SIGKILL); /* and whatever the tool has started */
    kill(pid, SIGKILL);
    waitpid(pid, &status, 0);
    supervisor->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    if (supervisor->ending == DC_EXITED && !WIFEXITED(status))
        supervisor->ending = supervisor->code == SIGXFSZ ? DC_FLOODS : DC_SIGNALLED;
}

bool dc_supervisor_run(dc_supervisor *supervisor, const dc_scenario *scenario)
{
    dc_notes *notes = supervisor->notes;
    empty_directory(supervisor);
    memset(notes, 0, sizeof *notes);
    supervisor->ending = DC_EXITED;
    fflush(NULL);
    pid_t pid = fork();
    if (pid < 0) {
        dc_say("cannot start a process: %s", strerror(errno));
        return false;
    }
    if (pid == 0)
        dc_stage_play(&supervisor->subject, scenario, supervisor->directory, notes);
    int interruption = await(supervisor, pid);
    reap(supervisor, pid);
    if (interruption) {
        dc_progress_clear();
        dc_supervisor_close(supervisor);
        raise(interruption);
        _exit(128 + interruption);
    }
    for (size_t i = 0; i < DC_COUNT(notes->threads); i++)
        for (dc_callback callback = 0; callback < DC_CALLBACK_COUNT; callback++)
            if (notes->exports & DC_ONLY(callback))
                supervisor->events += notes->threads[i].raised[callback];
    notes->trouble[sizeof notes->trouble - 1] = notes->load_error[sizeof notes->load_error - 1] = 0;
    if (notes->trouble[0])
        dc_say("cannot play a scenario: %s", dc_shown(notes->trouble).text);
    return !notes->trouble[0];
}
