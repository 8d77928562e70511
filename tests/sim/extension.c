/* A Python extension from a wheel that brings its own runtime, under a name with a hash. */
#include "tests/sim/vendor.h"

int count_from_extension(int *count);
int count_from_extension(int *count)
{
    return cudaGetDeviceCount(count);
}
