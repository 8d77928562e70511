/* A library of the application that launches kernels, linked as hardened distributions do. */
#include "src/sim/gpu.h"

int plugin_launch(void);
int plugin_launch(void)
{
    return gpu_launch_nothing(NULL);
}
