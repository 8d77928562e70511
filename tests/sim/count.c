/* The least that a program with a static runtime does. */
#include "tests/sim/vendor.h"

int main(void)
{
    int count;
    cudaGetDeviceCount(&count);
    return 0;
}
