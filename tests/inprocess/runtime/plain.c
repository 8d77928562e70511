/* A GPU program without Kokkos: it launches on each device that its arguments name, in turn. */
#include <stdlib.h>

#include "src/sim/gpu.h"

int main(int argc, char **argv)
{
    int count;
    if (GPU(GetDeviceCount)(&count))
        return 1;
    for (int i = 1; i < argc; i++)
        if (GPU(SetDevice)(atoi(argv[i])) || gpu_launch_nothing(NULL) || GPU(DeviceSynchronize)())
            return 1;
    return 0;
}
