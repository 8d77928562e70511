/* The checker through all that a process may do: start and end again, set callbacks, take signals,
 * exit at any point, and stall on its file system. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "src/command/trace/trace.h"
#include "tests/inprocess/checker/host.h"

#define OVERFLOWED 0x06FE0001 /* an error that needs no witness */

static json_int_t number(const char *kind, const char *key)
{
    return json_integer_value(stored(kind, key));
}

static const char *own_file(const char *suffix)
{
    static char pattern[sizeof directory + 32];
    static glob_t files;
    snprintf(pattern, sizeof pattern, "%s/*.%d.0.%s", directory, (int)getpid(), suffix);
    cr_assert_eq(glob(pattern, 0, NULL, &files), 0);
    return files.gl_pathv[0];
}

Test(starts, the_run_ends_with_the_last_kokkos_and_the_next_tool_hears_of_each)
{
    load(CHECKER ";" NEXT, "4.6.1");
    load(CHECKER ";" NEXT, "4.6.1");
    tool.finalize_library();
    cr_expect(!has_ended(getpid()));
    kernel("k", OVERFLOWED);
    tool.finalize_library();
    cr_expect(has_ended(getpid()) && number("finding", "count") == 1);
    cr_expect(next->calls.init_library == 2 && next->calls.finalize_library == 2);
    cr_expect(next->calls.end_parallel_for == 1 && number("kokkos", "starts") == 2);
}

Test(starts, a_later_kokkos_opens_the_file_again)
{
    load(CHECKER, "4.6.1");
    kernel("k", 0x02060002);
    tool.finalize_library();
    load(CHECKER, "4.6.1");
    fence("f", 0x02000002); /* another instance, of whose device nothing is known */
    cr_expect(!has_ended(getpid()) && !stored("finding", NULL));
    tool.finalize_library();
    cr_expect(has_ended(getpid()) && file_count() == 1 && number("totals", "events") == 4);
}

Test(end, counts_the_lines_and_the_findings_before_it)
{
    load(CHECKER, "4.6.1");
    kernel("a", OVERFLOWED);
    kernel("b", OVERFLOWED);
    tool.finalize_library();
    FILE *file = fopen(own_file("jsonl"), "r");
    int lines = 0;
    for (int c; (c = fgetc(file)) != EOF;)
        lines += c == '\n';
    fclose(file);
    cr_expect(number("end", "lines") == lines - 1 && number("end", "findings") == 2);
}

static void expect_own_callbacks_unchecked(void)
{
    tool.finalize_library();
    cr_expect_null(stored("finding", NULL));
    cr_expect(strstr(json_string_value(stored("unchecked", "reason")), "callbacks of its own"));
}

Test(own_callbacks, a_replaced_begin_is_unchecked)
{
    load(CHECKER, "4.6.1");
    tool.end_parallel_for(0);
    expect_own_callbacks_unchecked();
}

Test(own_callbacks, a_replaced_end_is_unchecked)
{
    load(CHECKER, "4.6.1");
    for (int i = 0; i < 1000; i++)
        kernel("k", 1);
    for (int i = 0; i < 40000; i++)
        tool.begin_parallel_for("k", 1, &(uint64_t){0});
    expect_own_callbacks_unchecked();
}

static void *launch_for_ever(void *unused)
{
    for (;;) {
        kernel("k", 1);
        tool.declare_metadata("key", "value"); /* takes the lock */
    }
    return unused;
}

static enum {
    FINALIZES,
    EXITS,
    WORKS_AND_FINALIZES,
    FORKS_AND_FINALIZES,
    HANDLER_COUNT
} handler_does;

/* NOLINTBEGIN(bugprone-signal-handler): real programs do these things, safe or not */
static void on_alarm(int signal)
{
    (void)signal;
    if (handler_does == EXITS)
        exit(0);
    if (handler_does == WORKS_AND_FINALIZES)
        kernel("checkpoint", 1);
    if (handler_does == FORKS_AND_FINALIZES && fork() == 0)
        _exit(0);
    tool.finalize_library();
    _exit(0);
}
/* NOLINTEND(bugprone-signal-handler) */

static void launch_until_alarm(void)
{
    sigset_t alarm;
    pthread_t other;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    load(CHECKER ";" NEXT, "4.6.1");
    pthread_sigmask(SIG_BLOCK, &alarm, NULL);
    pthread_create(&other, NULL, launch_for_ever, NULL);
    pthread_sigmask(SIG_UNBLOCK, &alarm, NULL);
    signal(SIGALRM, on_alarm);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 500 + getpid() % 64 * 50}, NULL);
    launch_for_ever(NULL);
}

Test(signals, a_handler_may_end_the_run_at_any_point, .timeout = 120)
{
    choose_directory();
    for (int i = 0; i < 80; i++) {
        handler_does = i % HANDLER_COUNT;
        pid_t child = in_child(launch_until_alarm);
        cr_assert(child_status == 0 && has_ended(child) && !stored_by(child, "finding"), "%d", i);
    }
}

static void exit_beside_a_launching_thread(void)
{
    pthread_t other;
    load(CHECKER, "4.6.1");
    pthread_create(&other, NULL, launch_for_ever, NULL);
    usleep(1000);
    exit(0);
}

Test(exit, beside_a_launching_thread_is_whole_and_clean_each_time, .timeout = 120)
{
    choose_directory();
    for (int i = 0; i < 20; i++) {
        pid_t child = in_child(exit_beside_a_launching_thread);
        cr_assert(has_ended(child) && !stored_by(child, "finding") &&
                  !stored_by(child, "unchecked"));
    }
}

static void *begin_and_leave(void *id)
{
    for (int i = 0; i < 100; i++)
        kernel("k", 1);
    tool.begin_parallel_for("left", 1, id);
    return NULL;
}

Test(threads, what_one_leaves_open_another_may_end_and_must)
{
    uint64_t ids[2];
    load(CHECKER, "4.6.1");
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, begin_and_leave, &ids[i]);
        pthread_join(thread, NULL);
    }
    tool.end_parallel_for(ids[0]);
    tool.finalize_library();
    cr_expect(number("totals", "kernels") == 202 && number("finding", "count") == 1);
    cr_expect_str_eq(json_string_value(stored("finding", "label")), "left");
}

static void *raise_a_finding(void *unused)
{
    kernel("k", OVERFLOWED);
    return unused;
}

static bool is_opening_a_file(void)
{
    glob_t waits;
    char text[64];
    bool is_opening = false;
    if (glob("/proc/self/task/*/stat", 0, NULL, &waits) != 0)
        return false;
    for (size_t i = 0; i < waits.gl_pathc; i++) {
        FILE *file = fopen(waits.gl_pathv[i], "r");
        is_opening |= file && fgets(text, sizeof text, file) && strstr(text, "(stalled) S");
        if (file)
            fclose(file);
    }
    globfree(&waits);
    return is_opening;
}

/* Opening a pipe that nobody reads is as slow as a file system can be. */
Test(threads, kernels_go_on_while_another_thread_waits_for_the_file, .timeout = 60)
{
    pthread_t stalled;
    load(CHECKER, "4.6.1");
    const char *path = own_file("jsonl");
    cr_assert(unlink(path) == 0 && mkfifo(path, 0600) == 0);
    pthread_create(&stalled, NULL, raise_a_finding, NULL);
    pthread_setname_np(stalled, "stalled");
    while (!is_opening_a_file())
        usleep(1000);
    for (uint32_t i = 0; i < 10; i++)
        kernel("k", OVERFLOWED + i);
    cr_assert_geq(open(path, O_RDWR), 0);
    pthread_join(stalled, NULL);
}

Test(process, errno_and_the_signal_mask_are_as_they_were)
{
    sigset_t before = {0}, after = {0};
    pthread_sigmask(SIG_BLOCK, NULL, &before);
    load(CHECKER, "4.6.1");
    errno = EDOM;
    for (int i = 0; i < 100; i++)
        kernel("k", OVERFLOWED);
    tool.finalize_library();
    cr_expect_eq(errno, EDOM);
    pthread_sigmask(SIG_BLOCK, NULL, &after);
    cr_expect_arr_eq(&before, &after, sizeof before);
}

static volatile int keeps_calls_apart;

__attribute__((noinline)) static void fail_from(int times)
{
    for (int i = 0; i < times; i++)
        kernel("k", OVERFLOWED);
    keeps_calls_apart++;
}

Test(stacks, two_call_sites_are_two_findings_whose_frames_are_the_programs)
{
    load(CHECKER, "4.6.1");
    fail_from(3 + keeps_calls_apart);
    fail_from(4 + keeps_calls_apart);
    tool.finalize_library();
    cr_expect(number("finding", "index") == 1 && number("finding", "count") == 5);
    cr_expect(number("finding", "site") == 2 && number("stack", "site") == 2);
    json_t *frame = json_array_get(stored("stack", "frames"), 0);
    cr_expect(json_equal(json_object_get(frame, "module"), stored("process", "program")));
    cr_expect(json_object_get(frame, "build_id") || json_object_get(frame, "mtime"));
}

Test(stacks, a_warning_has_one_whoever_calls)
{
    load(CHECKER, "4.6.1");
    kernel("k", 0x02060001);
    fence("f", 0x02000001);
    fence("f", 0x02000001);
    tool.finalize_library();
    cr_expect(number("finding", "count") == 2 && number("stack", "site") == 1);
}

static void count_trap(int signal)
{
    keeps_calls_apart += signal == SIGTRAP;
}

Test(break_on, traps_at_each_call_that_breaks_a_named_rule)
{
    setenv("DEVCHECK_BREAK_ON", "device-mismatch, fence-without-device", true);
    signal(SIGTRAP, count_trap);
    load(CHECKER, "4.6.1");
    kernel("k", 0x02060001);
    kernel("k", OVERFLOWED);
    for (int i = 0; i < 100; i++)
        fence("f", 0x02000001);
    cr_expect_eq(keeps_calls_apart, 100);
}

Test(regions, several_may_be_forbidden_and_those_entered_are_listed)
{
    setenv("DEVCHECK_FORBID_REGIONS", "halo *\r\n\nslove\n", true);
    load(CHECKER, "4.6.1");
    kernel("outside", 1);
    tool.push_profile_region("halo x");
    kernel("inside", 1);
    tool.finalize_library();
    cr_expect(json_equal(stored("totals", "entered_regions"), json_pack("[s]", "halo *")));
    cr_expect_eq(json_array_size(stored("process", "forbidden_regions")), 2);
    cr_expect(number("finding", "index") == 0 && number("finding", "count") == 1);
}

static dc_check again;

Test(trace, judged_again_it_gives_the_same_findings_and_totals)
{
    setenv("DEVCHECK_TRACE", "1", true);
    setenv("DEVCHECK_FORBID_REGION", "solve", true);
    load(CHECKER, "4.6.1");
    tool.push_profile_region("solve");
    for (int i = 0; i < 1000; i++)
        kernel("\"k\"\n", 1);
    tool.finalize_library();
    cr_assert_eq(dc_trace_judge(own_file("trace"), &again, NULL, NULL).state, DC_TRACE_WHOLE);
    const dc_finding *found = again.findings.of[DC_RULE_DEFAULT_INSTANCE];
    cr_expect(found->count == 1000 && (json_int_t)found->site == number("finding", "site"));
    cr_expect_str_eq(found->label.text, "\"k\"\n");
    cr_expect(again.totals.events == 2001 && number("totals", "events") == 2001);
}

Test(trace, stops_at_its_limit_and_the_check_goes_on)
{
    struct stat status;
    setenv("DEVCHECK_TRACE", "1", true);
    setenv("DEVCHECK_TRACE_LIMIT", "2000", true);
    load(CHECKER, "4.6.1");
    for (int i = 0; i < 1000; i++)
        kernel("k", 1);
    tool.finalize_library();
    cr_expect_eq(dc_trace_judge(own_file("trace"), &again, NULL, NULL).state, DC_TRACE_CUT);
    cr_expect(stat(own_file("trace"), &status) == 0 && status.st_size < 2300);
    cr_expect(number("totals", "kernels") == 1000 && !stored("finding", NULL));
}
