#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include "gpu_tests/sim/contract/contract.h"

static atomic_int checks, failures;

bool expect(long long got, long long wanted, const char *what, const char *file, int line)
{
    checks++;
    if (got == wanted)
        return true;
    failures++;
    printf("%s:%d: %s is %lld, not %lld\n", file, line, what, got, wanted);
    return false;
}

void not_checked(const char *what)
{
    printf("not checked: %s\n", what);
}

void *driver_call(const char *name)
{
    void *call = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_GLOBAL) ? dlsym(RTLD_DEFAULT, name) : NULL;
    if (!call)
        errx(1, "the driver has no %s", name);
    return call;
}

void on_another_thread(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    if (OK(pthread_create(&thread, NULL, function, argument)))
        OK(pthread_join(thread, NULL));
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        printf("usage: %s\nChecks what devcheck relies on in CUDA and CUPTI, on every device.\n",
               argv[0]);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    int count = check_masks();
    if (count == 0)
        errx(3, "there is no CUDA device, so nothing was checked");
    check_injection();
    check_devices(count);
    check_memory(count);
    check_code();
    check_graphs();
    check_witness(count);
    check_callbacks();

    struct cudaDeviceProp properties = {0};
    OK(cudaGetDeviceProperties(&properties, 0));
    printf("%d checks, %d failed, on %d x %s\n", checks, failures, count, properties.name);
    return failures > 0;
}
