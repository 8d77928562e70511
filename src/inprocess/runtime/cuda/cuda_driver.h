/* The CUDA driver, opened at run time. */
#ifndef DC_CUDA_DRIVER_H
#define DC_CUDA_DRIVER_H

#include <cuda.h>
#include <stdbool.h>

/* cuda.h turns some of these names into the version that it declares. */
/* clang-format off */
#define DC_CUDA_DRIVER_CALLS(X) \
    X(cuInit) X(cuDriverGetVersion) X(cuGetErrorName) \
    X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetName) X(cuDeviceCanAccessPeer) \
    X(cuDeviceGetPCIBusId) X(cuDeviceGetAttribute) X(cuDeviceTotalMem) \
    X(cuDevicePrimaryCtxGetState) X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease) \
    X(cuDevicePrimaryCtxReset) \
    X(cuCtxGetCurrent) X(cuCtxSetCurrent) X(cuCtxGetDevice) X(cuCtxPopCurrent) X(cuCtxDestroy) \
    X(cuPointerGetAttribute) X(cuStreamGetCtx)
/* clang-format on */

typedef CUresult dc_cuda_parameter_query(const void *kernel, size_t index, size_t *offset,
                                         size_t *size);

#define DC_CUDA_MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
typedef struct {
    DC_CUDA_DRIVER_CALLS(DC_CUDA_MEMBER)
    /* Every driver keeps this form, which the headers of CUDA 13 no longer declare. */
    CUresult (*cuCtxCreate_v2)(CUcontext *context, unsigned flags, CUdevice device);
    /* Of a MIG instance, the first gives its GPU's UUID and the second its own. Drivers before CUDA
     * 11.4 have only the first, which then stands for both. */
    CUresult (*uuid_of_gpu)(CUuuid *uuid, CUdevice device);
    CUresult (*cuDeviceGetUuid_v2)(CUuuid *uuid, CUdevice device);
    /* From CUDA 12.4. */
    dc_cuda_parameter_query *cuFuncGetParamInfo, *cuKernelGetParamInfo;
    bool is_simulated;
} dc_cuda_driver;

/* The driver's library: the one that is loaded, or with `may_load` the one that is installed. */
void *dc_cuda_driver_library(bool may_load);

/* Takes each call from `overlay`, which may be NULL, or else from `library`. One that this
 * driver lacks gives CUDA_ERROR_NOT_SUPPORTED. False if the library is no driver at all. */
bool dc_cuda_driver_bind(void *library, void *overlay, dc_cuda_driver *out);

#endif
