/* A driver of CUDA 11 with a whole GPU and a MIG instance of another. It lacks what came later. */
#include <stdio.h>
#include <string.h>

int cuInit(unsigned flags)
{
    return flags != 0;
}

int cuDriverGetVersion(int *version)
{
    *version = 11040;
    return 0;
}

int cuDeviceGetCount(int *count)
{
    *count = 2;
    return 0;
}

int cuDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return 0;
}

int cuDeviceGetName(char *name, int size, int device)
{
    snprintf(name, (size_t)size, "GPU %d", device);
    return 0;
}

int cuDeviceGetPCIBusId(char *address, int size, int device)
{
    snprintf(address, (size_t)size, "0000:0%d:00.0", device);
    return 0;
}

int cuDeviceGetUuid(char uuid[16], int device)
{
    memset(uuid, device, 16);
    return 0;
}

int cuDeviceGetUuid_v2(char uuid[16], int device)
{
    memset(uuid, device == 1 ? 0xAB : device, 16);
    return 0;
}

int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active)
{
    *flags = 0;
    *active = device;
    return 0;
}
