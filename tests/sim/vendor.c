/* Plays an installed CUDA runtime, which a program under --simulate must never reach. It is newer
 * than the stand-in by one call. */
#include "tests/sim/vendor.h"

int cudaGetDeviceCount(int *count)
{
    *count = 99;
    return 0;
}

int cudaMallocArray(void)
{
    return 0;
}

int cudaCallOfTheFuture(void)
{
    return 0;
}
