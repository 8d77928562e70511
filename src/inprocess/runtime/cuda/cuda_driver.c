#include "src/inprocess/runtime/cuda/cuda_driver.h"

#include <dlfcn.h>

#include "src/inprocess/runtime/loaded.h"

void *dc_cuda_driver_library(bool may_load)
{
    void *library = dc_loaded_open("libcuda");
    return library || !may_load ? library : dlopen("libcuda.so.1", RTLD_LAZY);
}

static void *find(void *library, void *overlay, const char *name)
{
    void *call = overlay ? dlsym(overlay, name) : NULL;
    return call ? call : dlsym(library, name);
}

static CUresult not_supported(void)
{
    return CUDA_ERROR_NOT_SUPPORTED;
}

#define QUOTE(name) #name
#define BIND(name)                                                                                 \
    if (!(out->name = find(library, overlay, QUOTE(name))))                                        \
        out->name = (void *)not_supported;

bool dc_cuda_driver_bind(void *library, void *overlay, dc_cuda_driver *out)
{
    DC_CUDA_DRIVER_CALLS(BIND)
    BIND(cuCtxCreate_v2)
    BIND(cuDeviceGetUuid_v2)
    BIND(cuFuncGetParamInfo)
    BIND(cuKernelGetParamInfo)
    out->is_simulated = dlsym(library, "devcheck_sim_loaded") != NULL;
    void *first_form = find(library, overlay, "cuDeviceGetUuid");
    out->uuid_of_gpu = first_form ? first_form : (void *)not_supported;
    if ((void *)out->cuDeviceGetUuid_v2 == (void *)not_supported)
        out->cuDeviceGetUuid_v2 = out->uuid_of_gpu;
    return (void *)out->cuDeviceGetCount != (void *)not_supported;
}
