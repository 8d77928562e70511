/* How the stand-in runtime and CUPTI reach the stand-in driver. Like NVIDIA's, they open it
 * themselves, so that a preloaded library does not come between. */
#ifndef SIM_CUDA_PRIVATE_H
#define SIM_CUDA_PRIVATE_H

#include <cupti.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

typedef void sim_tracer(CUpti_CallbackId id, const CUpti_CallbackData *data);

void cuSimSetTracer(sim_tracer *tracer);
CUresult cuSimContextDevice(CUcontext context, CUdevice *device);

static inline void *sim_driver_call(const char *name)
{
    static void *_Atomic opened;
    void *driver = opened;
    if (!driver) {
        driver = dlopen("libcuda.so.1", RTLD_LAZY);
        if (!driver || !dlsym(driver, "cuSimSetTracer")) {
            fputs("simulated node: put src/sim/cuda first in LD_LIBRARY_PATH\n", stderr);
            abort();
        }
        opened = driver;
    }
    return dlsym(driver, name);
}

#define SIM_QUOTE(name) #name
#define DRIVER(name) ((__typeof__(name) *)sim_driver_call(SIM_QUOTE(name)))

#endif
