#include "src/sim/cuda/private.h"

#include <dlfcn.h>

#include "src/sim/model/process.h"

void *sim_driver_call(const char *name, void *_Atomic *known)
{
    void *call = *known;
    if (call)
        return call;
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!driver || !dlsym(driver, "cuSimSetTracer"))
        sim_stop("the libcuda.so.1 that the loader finds is not the stand-in");
    *known = call = dlsym(driver, name);
    return call;
}
