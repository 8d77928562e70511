/* One spelling for the calls that CUDA and HIP share. Define SIM_HIP for HIP. */
#ifndef SIM_GPU_H
#define SIM_GPU_H

#include "ref/devid.h"

#ifdef SIM_HIP
#include <hip/hip_runtime_api.h>
#define GPU(name) hip##name
#define GPU_TYPE DC_TYPE_HIP
#if HIP_VERSION_MAJOR < 7 /* The stand-in has this call of ROCm 7 whatever the headers. */
typedef struct {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    hipStream_t stream;
    void *attrs;
    unsigned numAttrs;
} hipLaunchConfig_t;
hipError_t hipLaunchKernelExC(const hipLaunchConfig_t *config, const void *stub, void **arguments);
#endif
#else
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
#define GPU_TYPE DC_TYPE_CUDA
#endif

typedef GPU(Stream_t) gpu_stream;

/* Only a stand-in takes this, since there is no kernel behind it. */
static inline GPU(Error_t) gpu_launch_nothing(gpu_stream stream)
{
    dim3 one = {1, 1, 1};
    return GPU(LaunchKernel)("nothing", one, one, NULL, 0, stream);
}

#endif
