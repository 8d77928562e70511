#include "props/run/job.h"

#include <err.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Less than the engine allows a case, so that a job that hangs is ended here. */
#define HUNG_SECONDS 15

static void set_path(const char *variable, const char *format)
{
    char here[PATH_MAX], value[3 * PATH_MAX];
    if (!getcwd(here, sizeof here))
        err(2, "getcwd");
    snprintf(value, sizeof value, format, here);
    setenv(variable, value, 1);
}

static _Noreturn void become_job(const char *script, const char *directory, FILE *output,
                                 FILE *errors)
{
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    clearenv();
    set_path("PATH", "%1$s/src/cli:%1$s/props/run:/usr/bin:/bin");
    set_path("LD_LIBRARY_PATH", "%s/src/sim/cuda");
    set_path("SAMPLER", "%s/src/sampler/libdevcheck_sampler.so");
    setenv("DEVCHECK_SIM_GPUS", "4", 1);
    dup2(fileno(output), STDOUT_FILENO);
    dup2(fileno(errors), STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
    if (chdir(directory) == 0)
        execl("/bin/sh", "sh", "-c", script, NULL);
    _exit(127);
}

/* Leaves it to be reaped, so that its number stays ours and its group can be ended safely. */
static bool ends_in_time(pid_t job)
{
    for (time_t start = time(NULL); time(NULL) - start < HUNG_SECONDS; usleep(2000)) {
        siginfo_t state = {0};
        if (waitid(P_PID, (id_t)job, &state, WEXITED | WNOWAIT | WNOHANG) == 0 && state.si_pid)
            return true;
    }
    return false;
}

static void read_and_close(FILE *file, char *text, size_t size)
{
    rewind(file);
    text[fread(text, 1, size - 1, file)] = '\0';
    fclose(file);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void job_run(const char *script, job_outcome *out)
{
    char directory[PATH_MAX];
    const char *parent = getenv("TEST_TMPDIR");
    snprintf(directory, sizeof directory, "%s/job-XXXXXX", parent ? parent : "/tmp");
    FILE *output = tmpfile(), *errors = tmpfile();
    if (!mkdtemp(directory) || !output || !errors)
        err(2, "%s", directory);
    pid_t job = fork();
    if (job < 0)
        err(2, "fork");
    if (job == 0)
        become_job(script, directory, output, errors);

    out->hung = !ends_in_time(job);
    kill(-job, SIGKILL);
    waitpid(job, &out->status, 0);
    read_and_close(output, out->output, sizeof out->output);
    read_and_close(errors, out->errors, sizeof out->errors);
    nftw(directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void job_print(const char *script, const job_outcome *outcome)
{
    fprintf(stderr, "$ %s\n%s%s%s, status %#x\n", script, outcome->output, outcome->errors,
            outcome->hung ? "hung" : "ended", (unsigned)outcome->status);
}
