/* A next tool that does work of its own on device 3 whenever it hears of an allocation. */
#include <dlfcn.h>
#include <stdlib.h>

#include "src/tool/abi.h"

#define CALL(name, parameters, ...)                                                                \
    (((int(*) parameters)dlsym(RTLD_DEFAULT, name))(__VA_ARGS__) ? abort() : (void)0)

void kokkosp_allocate_data(dc_space space, const char *label, const void *data, uint64_t size)
{
    void *programs, *own;
    unsigned long long memory;
    (void)space, (void)label, (void)data;
    CALL("cuCtxGetCurrent", (void **), &programs);
    CALL("cuDevicePrimaryCtxRetain", (void **, int), &own, 3);
    CALL("cuCtxSetCurrent", (void *), own);
    CALL("cuMemAlloc_v2", (unsigned long long *, size_t), &memory, size);
    CALL("cuMemsetD8_v2", (unsigned long long, unsigned char, size_t), memory, 0, size);
    CALL("cuCtxSetCurrent", (void *), programs);
}
