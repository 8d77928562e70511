#include "src/inprocess/runtime/cuda/cuda_driver.h"

#include <dlfcn.h>

#include "src/inprocess/runtime/loaded.h"

void *dc_cuda_driver_library(bool may_load)
{
    void *library = dc_loaded_open("libcuda");
    return library || !may_load ? library : dlopen("libcuda.so.1", RTLD_LAZY);
}

static void *find(void *library, void *overlay, const char *name, bool *complete)
{
    void *call = overlay ? dlsym(overlay, name) : NULL;
    if (!call)
        call = dlsym(library, name);
    *complete &= call != NULL;
    return call;
}

#define QUOTE(name) #name
#define BIND(name) out->name = find(library, overlay, QUOTE(name), &complete);

bool dc_cuda_driver_bind(void *library, void *overlay, dc_cuda_driver *out)
{
    bool complete = true;
    DC_CUDA_DRIVER_CALLS(BIND)
    BIND(cuCtxCreate_v2)
    return complete;
}
