/* The driver starts the library in CUDA_INJECTION64_PATH once, as it starts itself, and does
 * without one that is not there. Each case needs a child of its own. */
#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gpu_tests/sim/contract/contract.h"

static int count_injections(const char *path)
{
    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    return library ? *(int *)dlsym(library, "injections") : 0;
}

static void expect_injections(const char *file, int wanted)
{
    char program[PATH_MAX], path[2 * PATH_MAX];
    snprintf(program, sizeof program, "%s", (const char *)getauxval(AT_EXECFN));
    snprintf(path, sizeof path, "%s/%s", dirname(program), file);
    pid_t child = fork();
    if (child == 0) {
        int version;
        setenv("CUDA_INJECTION64_PATH", path, 1);
        bool holds = OK(DRIVER(cuDriverGetVersion)(&version)) && OK(count_injections(path)) &&
                     OK(DRIVER(cuInit)(0)) && OK(cudaFree(NULL)) &&
                     EXPECT(count_injections(path), wanted);
        _exit(!holds);
    }
    int status = -1;
    waitpid(child, &status, 0);
    OK(status);
}

void check_injection(void)
{
    expect_injections("libinjected.so", 1);
    expect_injections("libabsent.so", 0);
}
