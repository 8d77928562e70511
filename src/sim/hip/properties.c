/* The stand-in libamdhip64: what a device says of itself. The numbers of attributes, and the two
 * layouts of hipDeviceProp_t, are those of hip_runtime_api.h in ROCm 5.2, 5.7 and 6.2. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/sim/hip/runtime.h"

typedef enum {
    R0000, /* of ROCm 5, and still what the plain name of the call gives */
    R0600,
} layout;

static const struct {
    size_t size, total_memory, target;
} layouts[] = {[R0000] = {792, 256, 396}, [R0600] = {1472, 288, 1160}};

#define UUID_AT 256 /* in R0600 */

/* The attributes that differ from device to device, or follow the program's target. */
enum {
    MAJOR = 23,
    MINOR = 61,
    PCI_BUS = 67,
    PCI_DEVICE = 68,
    PCI_DOMAIN = 69,
    WARP_SIZE = 87,
};

/* An MI250's limits, on fewer compute units. Any other attribute is 0. A field of 8 bytes is zero
 * in its upper half, and an offset of 0 means that the layout has no such field. */
static const struct {
    int attribute, value, offsets[2];
} fields[] = {
    {MAJOR, 0, {328, 360}},
    {MINOR, 0, {332, 364}},
    {PCI_BUS, 0, {368, 584}},
    {PCI_DEVICE, 0, {372, 588}},
    {PCI_DOMAIN, 0, {364, 592}},
    {WARP_SIZE, 0, {276, 308}},
    {3, 1, {388, 400}},        /* canMapHostMemory */
    {5, 1700000, {308, 348}},  /* clockRate */
    {8, 1, {360, 576}},        /* concurrentKernels */
    {9, 1, {780, 676}},        /* concurrentManagedAccess */
    {10, 1, {656, 688}},       /* cooperativeLaunch */
    {19, 8 << 20, {340, 616}}, /* l2CacheSize */
    {24, 1, {772, 652}},       /* managedMemory */
    {26, 1024, {284, 324}},    /* maxThreadsDim */
    {27, 1024, {288, 328}},
    {28, 1024, {292, 332}},
    {29, INT32_MAX, {296, 336}}, /* maxGridSize */
    {30, 65536, {300, 340}},
    {31, 65536, {304, 344}},
    {56, 1024, {280, 320}},         /* maxThreadsPerBlock */
    {57, 2048, {344, 624}},         /* maxThreadsPerMultiProcessor */
    {58, INT32_MAX, {712, 312}},    /* memPitch */
    {59, 4096, {316, 612}},         /* memoryBusWidth */
    {60, 1600000, {312, 608}},      /* memoryClockRate */
    {63, 16, {336, 388}},           /* multiProcessorCount */
    {65, 1, {784, 672}},            /* pageableMemoryAccess */
    {71, 64 << 10, {272, 304}},     /* regsPerBlock */
    {72, 64 << 10, {0, 648}},       /* regsPerMultiprocessor */
    {74, 64 << 10, {264, 296}},     /* sharedMemPerBlock */
    {75, 64 << 10, {0, 696}},       /* sharedMemPerBlockOptin */
    {76, 64 << 10, {0, 640}},       /* sharedMemPerMultiprocessor */
    {83, INT32_MAX, {320, 352}},    /* totalConstMem */
    {85, 1, {0, 604}},              /* unifiedAddressing */
    {88, 1, {0, 744}},              /* memoryPoolsSupported */
    {10002, 64 << 10, {376, 1416}}, /* maxSharedMemoryPerMultiProcessor */
};

#define FIELD_COUNT (sizeof fields / sizeof *fields)

/* A target is gfx, the major version in decimal, and a hexadecimal digit each for the minor version
 * and the stepping. */
static int attribute_of(const sim_gpu *gpu, int attribute)
{
    int digits = (int)strtol(sim_hip_target() + strlen("gfx"), NULL, 16);
    int major = 10 * (digits >> 12) + (digits >> 8 & 15);
    switch (attribute) {
    case MAJOR:
        return major;
    case MINOR:
        return digits >> 4 & 15;
    case WARP_SIZE:
        return major < 10 ? 64 : 32;
    case PCI_BUS:
        return (int)gpu->bus;
    case PCI_DEVICE:
        return (int)gpu->slot;
    case PCI_DOMAIN:
        return (int)gpu->domain;
    default:
        for (size_t i = 0; i < FIELD_COUNT; i++)
            if (fields[i].attribute == attribute)
                return fields[i].value;
        return 0;
    }
}

int hipDeviceGetAttribute(int *value, int attribute, int device)
{
    ON_HIP_DEVICE(device, DONE(*value = attribute_of(&sim_visible.gpus[device], attribute)));
}

static int describe(char *properties, const sim_gpu *gpu, layout which)
{
    size_t total = SIM_GPU_BYTES;
    memset(properties, 0, layouts[which].size);
    memcpy(properties, SIM_GPU_NAME, sizeof SIM_GPU_NAME);
    memcpy(properties + layouts[which].total_memory, &total, sizeof total);
    snprintf(properties + layouts[which].target, 256, "%s", sim_hip_target());
    if (which == R0600)
        memcpy(properties + UUID_AT, gpu->hex, 16);
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        int value = attribute_of(gpu, fields[i].attribute);
        if (fields[i].offsets[which])
            memcpy(properties + fields[i].offsets[which], &value, sizeof value);
    }
    return SIM_OK;
}

int hipGetDeviceProperties(char *properties, int device)
{
    ON_HIP_DEVICE(device, describe(properties, &sim_visible.gpus[device], R0000));
}

int hipGetDevicePropertiesR0000(char *properties, int device)
{
    return hipGetDeviceProperties(properties, device);
}

int hipGetDevicePropertiesR0600(char *properties, int device)
{
    ON_HIP_DEVICE(device, describe(properties, &sim_visible.gpus[device], R0600));
}
