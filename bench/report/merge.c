/* Times `devcheck report` on generated jobs of growing size, up to 75,264 ranks. It needs 1 GiB
 * under TMPDIR, and exits 1 if the largest misses 10 s or 512 MiB. */
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SECONDS_MAX 10
#define MIB_MAX 512

typedef struct {
    double seconds, cpu_seconds, mib;
} cost;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds_in(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static cost run(int expected_status, char *const *words)
{
    double start = now();
    pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execvp(words[0], words);
        _exit(127);
    }
    int status;
    struct rusage used;
    if (child < 0 || wait4(child, &status, 0, &used) < 0)
        err(2, "%s", words[0]);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != expected_status)
        errx(2, "%s did not end with status %d", words[0], expected_status);
    return (cost){now() - start, seconds_in(used.ru_utime) + seconds_in(used.ru_stime),
                  (double)used.ru_maxrss / 1024};
}

/* The generated job has errors, so the report ends with 1. */
static bool measure(char *directory, unsigned nodes, char *option)
{
    cost taken = run(1, (char *[]){"src/cli/devcheck", "report", directory, option, NULL});
    printf("%8u  %-8.6s%8.2f%8.2f%8.0f%14.1f\n", nodes * 8, option ? option : "text", taken.seconds,
           taken.cpu_seconds, taken.mib, taken.cpu_seconds * 1e6 / (nodes * 8));
    fflush(stdout);
    return taken.seconds <= SECONDS_MAX && taken.mib <= MIB_MAX;
}

int main(void)
{
    char scratch[PATH_MAX], directory[PATH_MAX + sizeof "/job"];
    const char *parent = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/devcheck-bench-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(scratch))
        err(2, "%s", scratch);
    snprintf(directory, sizeof directory, "%s/job", scratch);
    printf("%8s  %-8s%8s%8s%8s%14s\n", "ranks", "output", "wall s", "CPU s", "MiB", "CPU us/rank");
    bool is_met = true;
    for (unsigned nodes = 9408 / 16; nodes <= 9408; nodes *= 4) {
        char count[16];
        snprintf(count, sizeof count, "%u", nodes);
        run(0, (char *[]){"bench/report/generate", directory, count, NULL});
        is_met &= measure(directory, nodes, NULL);
        is_met &= measure(directory, nodes, "--json=/dev/null");
        is_met &= measure(directory, nodes, "--html=/dev/null");
        run(0, (char *[]){"rm", "-r", directory, NULL});
    }
    rmdir(scratch);
    printf("%d s and %d MiB: %s\n", SECONDS_MAX, MIB_MAX, is_met ? "met" : "MISSED");
    return !is_met;
}
