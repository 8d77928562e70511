/* A Python extension that comes with its own HIP runtime. */
#include <hip/hip_runtime_api.h>

int wheel_wait(void);
int wheel_wait(void)
{
    hipStream_t stream;
    return hipStreamCreate(&stream) || hipStreamSynchronize(stream);
}
