/* How the stand-in runtime and CUPTI reach the stand-in driver. Like NVIDIA's, they open it
 * themselves, so that a preloaded library does not come between. */
#ifndef SIM_CUDA_PRIVATE_H
#define SIM_CUDA_PRIVATE_H

#include <cupti.h>

#include "src/sim/model/kernel.h"

typedef void sim_tracer(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data);

void cuSimSetTracer(sim_tracer *tracer);
CUresult cuSimContextDevice(CUcontext context, CUdevice *device);
CUresult cuSimStreamId(CUcontext context, CUstream stream, bool per_thread, uint32_t *id);

/* Makes every device at least this new. */
void cuSimRequireArchitecture(int architecture);
CUresult cuSimLocateVariable(sim_variable *variable, size_t offset, size_t size, void **out);

/* The form of this call that takes a location, which the headers of CUDA 12 and 13 name apart. */
#if CUDA_VERSION >= 13000
#define SIM_PREFETCH cuMemPrefetchAsync
#else
#define SIM_PREFETCH cuMemPrefetchAsync_v2
#endif

void *sim_driver_call(const char *name, void *_Atomic *known);

#define SIM_QUOTE(name) #name
#define DRIVER(name)                                                                               \
    ({                                                                                             \
        static void *_Atomic known;                                                                \
        (__typeof__(name) *)sim_driver_call(SIM_QUOTE(name), &known);                              \
    })

#endif
