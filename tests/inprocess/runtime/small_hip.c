/* Just enough of a HIP runtime to tell one copy from another: each has its own current DEVICE, and
 * refuses the other's stream. */
#include <hip/hip_runtime_api.h>

static char only_stream;

hipError_t hipStreamCreate(hipStream_t *stream)
{
    *stream = (hipStream_t)&only_stream;
    return hipSuccess;
}

hipError_t hipStreamSynchronize(hipStream_t stream)
{
    return stream == (hipStream_t)&only_stream ? hipSuccess : hipErrorInvalidHandle;
}

int hipGetStreamDeviceId(hipStream_t stream)
{
    return stream == (hipStream_t)&only_stream ? DEVICE : -1;
}

hipError_t hipGetDevice(int *deviceId)
{
    *deviceId = DEVICE;
    return hipSuccess;
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *pCaptureStatus)
{
    (void)stream;
    *pCaptureStatus = hipStreamCaptureStatusNone;
    return hipSuccess;
}
