/* A GPU program without Kokkos: it launches on each device that its arguments name, in turn.
 * With "default", it never counts or names one. */
#include <stdlib.h>
#include <string.h>

#include "src/sim/gpu.h"

int main(int argc, char **argv)
{
    void *memory;
    if (argc == 2 && !strcmp(argv[1], "default"))
        return GPU(Malloc)(&memory, 8) || gpu_launch_nothing(NULL) || GPU(Free)(memory);
    int count;
    if (GPU(GetDeviceCount)(&count))
        return 1;
    for (int i = 1; i < argc; i++)
        if (GPU(SetDevice)(atoi(argv[i])) || gpu_launch_nothing(NULL) || GPU(DeviceSynchronize)())
            return 1;
    return 0;
}
