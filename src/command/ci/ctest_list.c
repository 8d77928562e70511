#include "src/command/ci/ctest_list.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"

#define SECONDS_ALLOWED 60

/* Even a listing overwrites the tree's LastTest.log, so ctest runs in another that refers to it. */
static bool refer_to(const char *tree)
{
    FILE *file = fopen("CTestTestfile.cmake", "we");
    return file && fprintf(file, "subdirs([====[%s]====])\n", tree) > 0 && fclose(file) == 0;
}

static _Noreturn void become_ctest(const char *program, const char *tree, const char *config,
                                   const char *scratch, int output)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGALRM, SIG_DFL);
    alarm(SECONDS_ALLOWED);
    /* A tree may run its programs to discover their tests, and those are no part of the job. */
    unsetenv("DEVCHECK_OUT");
    unsetenv("DEVCHECK_JOB");
    if (chdir(scratch) == 0 && refer_to(tree) && dup2(output, STDOUT_FILENO) >= 0)
        execl(program, program, "--show-only=json-v1", config ? "-C" : NULL, config, (char *)NULL);
    _exit(EXIT_FAILURE);
}

static json_t *read_listing(const char *program, const char *tree, const char *config,
                            const char *scratch)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    pid_t child = fork();
    if (child == 0)
        become_ctest(program, tree, config, scratch, ends[1]);
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    json_t *listing = output ? json_loadf(output, 0, NULL) : NULL;
    if (output)
        fclose(output);
    else
        close(ends[0]);
    if (child > 0)
        waitpid(child, NULL, 0);
    return listing;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

json_t *dc_ctest_list(const char *program, const char *tree, const char *config)
{
    char scratch[PATH_MAX];
    const char *parent = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/devcheck-XXXXXX", parent && *parent ? parent : "/tmp");
    json_t *listing = NULL;
    if (mkdtemp(scratch)) {
        listing = read_listing(program, tree, config, scratch);
        nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    }
    json_t *tests = json_incref(json_object_get(listing, "tests"));
    json_decref(listing);
    if (tests)
        return tests;
    dc_say("'%s' did not list the tests of %s, so they go by their commands",
           dc_shown(program).text, dc_shown(tree).text);
    return json_array();
}
