/* The CUDA driver, opened at run time. */
#ifndef DC_CUDA_DRIVER_H
#define DC_CUDA_DRIVER_H

#include <cuda.h>
#include <stdbool.h>

/* cuda.h turns some of these names into the version that it declares. */
/* clang-format off */
#define DC_CUDA_DRIVER_CALLS(X) \
    X(cuInit) X(cuDriverGetVersion) X(cuGetErrorName) \
    X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetName) X(cuDeviceGetUuid_v2) \
    X(cuDeviceGetPCIBusId) X(cuDeviceGetAttribute) X(cuDeviceTotalMem) \
    X(cuDevicePrimaryCtxGetState) X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease) \
    X(cuDevicePrimaryCtxReset) \
    X(cuCtxGetCurrent) X(cuCtxSetCurrent) X(cuCtxGetDevice) X(cuCtxPopCurrent) X(cuCtxDestroy) \
    X(cuPointerGetAttribute) X(cuStreamGetCtx) X(cuStreamGetId) X(cuStreamIsCapturing)
/* clang-format on */

#define DC_CUDA_MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
typedef struct {
    DC_CUDA_DRIVER_CALLS(DC_CUDA_MEMBER)
    /* Every driver keeps this form, which the headers of CUDA 13 no longer declare. */
    CUresult (*cuCtxCreate_v2)(CUcontext *context, unsigned flags, CUdevice device);
} dc_cuda_driver;

/* The driver's library: the one that is loaded, or with `may_load` the one that is installed. */
void *dc_cuda_driver_library(bool may_load);

/* Takes each call from `overlay`, which may be NULL, or else from `library`. False if one is
 * missing, as in drivers older than CUDA 12. */
bool dc_cuda_driver_bind(void *library, void *overlay, dc_cuda_driver *out);

#endif
