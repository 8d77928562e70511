/* Reaches the runtime in each of the ways that programs do, and prints what a call gave.
 *
 *   program                  cudaGetDeviceCount, as linked
 *   program listed|future    a linked call that is not simulated
 *   program LIBRARY CALL     through dlopen and dlsym
 *   program by-name CALL     through cuGetProcAddress */
#include <dlfcn.h>
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "tests/sim/vendor.h"

static void *find(const char *library, const char *name)
{
    void *opened = dlopen(library, RTLD_NOW), *call = opened ? dlsym(opened, name) : NULL;
    if (!call)
        errx(1, "%s", dlerror());
    return call;
}

static void *find_by_name(const char *name)
{
    int (*start)(unsigned) = find("libcuda.so.1", "cuInit");
    int (*get)(const char *, void **, int, uint64_t, int *) =
        find("libcuda.so.1", "cuGetProcAddress_v2");
    void *call = NULL;
    if (start(0) || get(name, &call, 12000, 0, NULL) || !call)
        errx(1, "the driver has no %s", name);
    return call;
}

int main(int argc, char **argv)
{
    int (*call)(int *) = cudaGetDeviceCount, value = -1;
    if (argc == 2)
        return strcmp(argv[1], "future") ? cudaMallocArray() : cudaCallOfTheFuture();
    if (argc == 3)
        call = strcmp(argv[1], "by-name") ? find(argv[1], argv[2]) : find_by_name(argv[2]);
    int status = call(&value);
    printf("%d\n", value);
    return status;
}
