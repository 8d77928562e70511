/* `run` is transparent to signals. The command is this directory's `listener`, which echoes the
 * number of each signal that it gets. A real-time signal sent last marks the end of what was due,
 * since `run` forwards in order and the lower numbers are delivered first. */
#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(signals, .timeout = 120);

typedef struct {
    pid_t run, command;
    FILE *heard;
    char report[4096];
} job;

static int next_number(job *started)
{
    char line[32];
    return fgets(line, sizeof line, started->heard) ? (int)strtol(line, NULL, 10) : EOF;
}

/* In a process group of its own, as a shell starts a job. */
static job start(const char *option, const char *habit)
{
    job started;
    int ends[2];
    cr_assert_eq(pipe2(ends, O_CLOEXEC), 0);
    char *devcheck = realpath("src/cli/devcheck", NULL);
    char *listener = realpath("tests/command/run/listener", NULL);
    const char *directory = getenv("TEST_TMPDIR");
    snprintf(started.report, sizeof started.report, "%s/%d.txt", directory, getpid());
    started.run = fork();
    if (started.run == 0) {
        setpgid(0, 0);
        dup2(ends[1], STDOUT_FILENO);
        if (directory && devcheck && freopen(started.report, "w", stderr) && chdir(directory) == 0)
            execl(devcheck, devcheck, "run", option, "--", listener, habit, NULL);
        _exit(127);
    }
    free(devcheck);
    free(listener);
    close(ends[1]);
    started.heard = fdopen(ends[0], "r");
    started.command = next_number(&started);
    cr_assert_gt(started.command, 0);
    return started;
}

static void expect_once(job *started, int signal)
{
    cr_assert_eq(next_number(started), signal);
    kill(started->run, SIGRTMAX);
    cr_assert_eq(next_number(started), SIGRTMAX, "signal %d came twice", signal);
}

static int wait_status(const job *started, int flags)
{
    int status;
    cr_assert_eq(waitpid(started->run, &status, flags), started->run);
    return status;
}

static void expect_report(const job *started)
{
    char text[8192] = "";
    FILE *file = fopen(started->report, "r");
    cr_assert_gt(fread(text, 1, sizeof text - 1, file), 0);
    fclose(file);
    cr_expect(strstr(text, "\nverdict: "), "%s", text);
}

static void end(job *started)
{
    kill(started->command, SIGKILL);
    cr_expect_eq(WEXITSTATUS(wait_status(started, 0)), 4);
    expect_report(started);
}

/* The two between the standard and the real-time ones are the C library's own. */
static bool can_be_caught(int signal)
{
    return signal != SIGKILL && signal != SIGSTOP && (signal <= SIGSYS || signal >= SIGRTMIN);
}

static void expect_each_once(bool to_the_group, const char *habit)
{
    job started = start("--strict", habit);
    for (int signal = 1; signal <= SIGRTMIN + 1; signal++) {
        if (can_be_caught(signal)) {
            kill(to_the_group ? -started.run : started.run, signal);
            expect_once(&started, signal);
        }
    }
    end(&started);
}

Test(signals, each_that_is_sent_to_run_arrives_once)
{
    expect_each_once(false, "listen");
}

Test(signals, each_that_is_sent_to_the_group_arrives_once)
{
    expect_each_once(true, "listen");
}

Test(signals, a_command_that_makes_its_own_group_still_gets_the_groups)
{
    expect_each_once(true, "own-group");
}

Test(signals, one_that_a_scheduler_sends_to_each_process_arrives_once)
{
    job started = start("--strict", "listen");
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", started.run, started.run);
    FILE *children = fopen(path, "r");
    if (!children)
        cr_skip_test("this kernel does not list a process's children");
    for (char word[16]; fscanf(children, "%15s", word) == 1;)
        kill((pid_t)strtol(word, NULL, 10), SIGUSR1);
    fclose(children);
    kill(started.run, SIGUSR1);
    expect_once(&started, SIGUSR1);
    end(&started);
}

Test(signals, real_time_ones_are_not_merged)
{
    job started = start("--strict", "listen");
    for (int i = 0; i < 100; i++)
        kill(i % 2 ? -started.run : started.run, SIGRTMIN);
    for (int i = 1; i < 100; i++)
        cr_assert_eq(next_number(&started), SIGRTMIN);
    expect_once(&started, SIGRTMIN);
    end(&started);
}

Test(signals, the_report_survives_a_storm)
{
    job started = start("--strict", "default");
    int status;
    while (waitpid(started.run, &status, WNOHANG) == 0) {
        kill(-started.run, SIGTERM);
        usleep(100);
    }
    cr_expect_eq(status, W_EXITCODE(4, 0));
    expect_report(&started);
}

Test(signals, the_job_stops_and_goes_on_as_one)
{
    job started = start("--error-exitcode=9", "default");
    kill(started.run, SIGTSTP);
    int status = wait_status(&started, WUNTRACED);
    cr_expect(WIFSTOPPED(status) && WSTOPSIG(status) == SIGTSTP);
    kill(started.run, SIGCONT);
    kill(started.run, SIGHUP);
    status = wait_status(&started, 0);
    cr_expect(WIFSIGNALED(status) && WTERMSIG(status) == SIGHUP, "it ends as the command did");
    expect_report(&started);
}

Test(signals, killing_run_leaves_nothing_behind)
{
    job started = start("--strict", "listen");
    kill(started.run, SIGKILL);
    cr_expect_eq(next_number(&started), EOF);
}
