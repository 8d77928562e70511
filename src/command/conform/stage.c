#include "src/command/conform/stage.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "src/command/conform/child.h"
#include "src/command/conform/recorder.h"

#define STACK_BYTES ((rlim_t)8 << 20) /* the usual limit, so that findings do not vary by shell */

static struct {
    dc_notes *notes;
    const char *tool_path;
    uintptr_t stack_top;
} stage;

static _Noreturn void give_up(const char *what)
{
    if (!stage.notes->trouble[0])
        snprintf(stage.notes->trouble, sizeof stage.notes->trouble, "%s: %s", what,
                 strerror(errno));
    _exit(1);
}

/* The innermost frame in the tool tells one crash from another. */
static void note_crash(int signal_number, siginfo_t *info, void *context)
{
    (void)context;
    uintptr_t below_top = stage.stack_top - (uintptr_t)info->si_addr;
    stage.notes->stack_overflowed =
        signal_number == SIGSEGV && below_top > STACK_BYTES / 2 && below_top < STACK_BYTES * 2;
    void *frames[32];
    int count = stage.notes->stack_overflowed ? 0 : backtrace(frames, DC_COUNT(frames));
    for (int i = 0; i < count && !stage.notes->crash_site; i++) {
        Dl_info place;
        if (dladdr(frames[i], &place) && !strcmp(place.dli_fname, stage.tool_path))
            stage.notes->crash_site = (uintptr_t)frames[i] - (uintptr_t)place.dli_fbase;
    }
    raise(signal_number);
}

static void prepare_signals(void)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    static char spare_stack[1 << 17];
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGXFSZ, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction action = {.sa_sigaction = note_crash,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    for (size_t i = 0; i < DC_COUNT(crashes); i++)
        sigaction(crashes[i], &action, NULL);
}

static void limit(int resource, rlim_t most)
{
    struct rlimit now;
    if (getrlimit(resource, &now) == 0)
        setrlimit(resource,
                  &(struct rlimit){most < now.rlim_max ? most : now.rlim_max, now.rlim_max});
}

static void redirect(int descriptor, const char *path)
{
    int file = open(path, O_RDWR | O_CREAT | O_APPEND, 0600);
    if (file < 0 || dup2(file, descriptor) < 0)
        give_up(path);
    if (file != descriptor)
        close(file);
}

static void isolate(const dc_scenario *scenario, const char *directory)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (chdir(directory))
        give_up(directory);
    redirect(STDIN_FILENO, "/dev/null");
    redirect(STDOUT_FILENO, scenario->watch == DC_WATCH_MEMORY ? "/dev/null" : DC_STDOUT_NAME);
    redirect(STDERR_FILENO, scenario->watch == DC_WATCH_MEMORY ? "/dev/null" : DC_STDERR_NAME);
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_FSIZE, (rlim_t)DC_FILE_LIMIT_MIB << 20);
    limit(RLIMIT_STACK, STACK_BYTES);
    prepare_signals();
}

static void set_environment(const dc_subject *subject, const dc_scenario *scenario)
{
    setenv("LC_ALL", "C.UTF-8", 1); /* so that setlocale(LC_ALL, "") makes a difference */
    for (size_t i = 0; i < subject->setting_count; i++)
        putenv(strdup(subject->settings[i]));
    if (scenario->trial_setting)
        putenv(strdup(scenario->trial_setting));
    unsetenv("KOKKOS_TOOLS_LIBS");
    unsetenv("KOKKOS_PROFILE_LIBRARY");
    if (scenario->listing == DC_LISTED_BY_FLAG)
        return;
    const char *child =
        scenario->listing == DC_LISTED_ALONE ? "" : dc_child_open(scenario, stage.notes);
    char *list;
    if (!child || asprintf(&list, "%s%s%s", subject->path, *child ? ";" : "", child) < 0)
        give_up("the list of tools");
    setenv(dc_expand_list_variable(scenario->program.release), list, 1);
    free(list);
}

static void load(void)
{
    void *library = dlopen(stage.tool_path, RTLD_NOW | RTLD_GLOBAL);
    if (!library) {
        snprintf(stage.notes->load_error, sizeof stage.notes->load_error, "%s", dlerror());
        _exit(1);
    }
    stage.notes->exports = dc_player_bind(library);
}

static void enter(dc_trial_phase phase)
{
    dc_host_compare(&stage.notes->host);
    stage.notes->phase = phase;
}

void dc_stage_play(const dc_subject *subject, const dc_scenario *scenario, const char *directory,
                   dc_notes *notes)
{
    stage.notes = notes;
    stage.tool_path = subject->path;
    stage.stack_top = (uintptr_t)__builtin_frame_address(0);
    isolate(scenario, directory);
    set_environment(subject, scenario);
    static dc_expansion *expansion; /* which a leak checker must find at exit */
    expansion = dc_scenario_expand(scenario, subject);
    if (!expansion)
        give_up("the list of calls");
    dc_recorder_start(scenario, notes);
    dc_player_load(&expansion->list, dc_recorder_observe);
    dc_host_remember();
    load();
    /* Only now, since it may cost root the right to read the tool. */
    if (scenario->unwritable_directory && !dc_host_lock_directory()) {
        notes->stayed_writable = true;
        _exit(1);
    }

    enter(DC_STARTING);
    dc_player_play(DC_PART_START, 1);
    enter(DC_PLAYING);
    dc_player_play(DC_PART_ENTER, scenario->depth);
    dc_recorder_start_rounds();
    if (!dc_rounds_play(scenario->repeats + 1, scenario->order, dc_recorder_go_on))
        give_up("pthread_create");
    dc_player_play(DC_PART_LEAVE, scenario->regions_left_open ? 0 : scenario->depth);
    enter(DC_FINALIZING);
    dc_player_play(DC_PART_END, 1);
    enter(DC_EXITING);
    exit(0); /* and so run the tool's destructors and flush its files */
}
