/* The stand-in libcuda: what a device says of itself. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/sim/cuda/driver.h"

#define MPS_ENABLED 133 /* headers before CUDA 12.3 lack the name */

/* An H100's limits, on fewer multiprocessors, so that what programs size by them stays small. Any
 * other attribute is 0. */
#define ATTRIBUTE(name) [CU_DEVICE_ATTRIBUTE_##name]
static const int attributes[CU_DEVICE_ATTRIBUTE_MAX] = {
    ATTRIBUTE(MAX_THREADS_PER_BLOCK) = 1024,
    ATTRIBUTE(MAX_BLOCK_DIM_X) = 1024,
    ATTRIBUTE(MAX_BLOCK_DIM_Y) = 1024,
    ATTRIBUTE(MAX_BLOCK_DIM_Z) = 64,
    ATTRIBUTE(MAX_GRID_DIM_X) = INT32_MAX,
    ATTRIBUTE(MAX_GRID_DIM_Y) = 65535,
    ATTRIBUTE(MAX_GRID_DIM_Z) = 65535,
    ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK) = 48 << 10,
    ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) = 227 << 10,
    ATTRIBUTE(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) = 228 << 10,
    ATTRIBUTE(RESERVED_SHARED_MEMORY_PER_BLOCK) = 1024,
    ATTRIBUTE(TOTAL_CONSTANT_MEMORY) = 64 << 10,
    ATTRIBUTE(WARP_SIZE) = 32,
    ATTRIBUTE(MAX_PITCH) = INT32_MAX,
    ATTRIBUTE(MAX_REGISTERS_PER_BLOCK) = 64 << 10,
    ATTRIBUTE(MAX_REGISTERS_PER_MULTIPROCESSOR) = 64 << 10,
    ATTRIBUTE(MAX_THREADS_PER_MULTIPROCESSOR) = 2048,
    ATTRIBUTE(MAX_BLOCKS_PER_MULTIPROCESSOR) = 32,
    ATTRIBUTE(MULTIPROCESSOR_COUNT) = 16,
    ATTRIBUTE(TEXTURE_ALIGNMENT) = 512,
    ATTRIBUTE(CLOCK_RATE) = 1980000,
    ATTRIBUTE(MEMORY_CLOCK_RATE) = 2619000,
    ATTRIBUTE(GLOBAL_MEMORY_BUS_WIDTH) = 5120,
    ATTRIBUTE(L2_CACHE_SIZE) = 50 << 20,
    ATTRIBUTE(ASYNC_ENGINE_COUNT) = 3,
    ATTRIBUTE(CAN_MAP_HOST_MEMORY) = 1,
    ATTRIBUTE(CONCURRENT_KERNELS) = 1,
    ATTRIBUTE(CONCURRENT_MANAGED_ACCESS) = 1,
    ATTRIBUTE(COOPERATIVE_LAUNCH) = 1,
    ATTRIBUTE(HOST_REGISTER_SUPPORTED) = 1,
    ATTRIBUTE(MANAGED_MEMORY) = 1,
    ATTRIBUTE(MEMORY_POOLS_SUPPORTED) = 1,
    ATTRIBUTE(STREAM_PRIORITIES_SUPPORTED) = 1,
    ATTRIBUTE(UNIFIED_ADDRESSING) = 1,
};

static atomic_int required_architecture;

void cuSimRequireArchitecture(int architecture)
{
    int known = required_architecture;
    while (architecture > known &&
           !atomic_compare_exchange_weak(&required_architecture, &known, architecture))
        continue;
}

static int architecture(void)
{
    return required_architecture ? required_architecture : SIM_DEFAULT_ARCHITECTURE;
}

static int attribute_of(const sim_gpu *gpu, CUdevice_attribute attribute)
{
    if (attribute == MPS_ENABLED) {
        const char *mps = getenv("DEVCHECK_SIM_MPS");
        return mps && !strcmp(mps, "1");
    }
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID:
        return (int)gpu->domain;
    case CU_DEVICE_ATTRIBUTE_PCI_BUS_ID:
        return (int)gpu->bus;
    case CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID:
        return (int)gpu->slot;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
        return architecture() / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
        return architecture() % 10;
    default:
        return (unsigned)attribute < CU_DEVICE_ATTRIBUTE_MAX ? attributes[attribute] : 0;
    }
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    UNTRACED(ON_DEVICE(device, DONE(*value = attribute_of(&sim_visible.gpus[device], attribute))));
}

CUresult cuDeviceGetCount(int *count)
{
    UNTRACED(DONE(*count = sim_visible.count));
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    UNTRACED(ON_DEVICE(ordinal, DONE(*device = ordinal)));
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device)
{
    UNTRACED(ON_DEVICE(device, DONE(snprintf(name, (size_t)size, SIM_GPU_NAME))));
}

CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device)
{
    UNTRACED(ON_DEVICE(device, DONE(memcpy(uuid, sim_visible.gpus[device].uuid, sizeof *uuid))));
}

#undef cuDeviceGetUuid
CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device)
{
    return cuDeviceGetUuid_v2(uuid, device);
}

static int print_address(char *text, int size, const sim_gpu *gpu)
{
    return DONE(snprintf(text, (size_t)size, "%04X:%02X:%02X.0", gpu->domain, gpu->bus, gpu->slot));
}

CUresult cuDeviceGetPCIBusId(char *text, int size, CUdevice device)
{
    UNTRACED(ON_DEVICE(device, print_address(text, size, &sim_visible.gpus[device])));
}

CUresult cuDeviceGetByPCIBusId(CUdevice *device, const char *address)
{
    int found = sim_node_find_pci(&sim_visible, address);
    UNTRACED(ON_DEVICE(found, DONE(*device = found)));
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device)
{
    UNTRACED(ON_DEVICE(device, DONE(*bytes = SIM_GPU_BYTES)));
}

CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer)
{
    UNTRACED(ON_DEVICE(device, ON_DEVICE(peer, DONE(*can = device != peer))));
}

static int blocks_that_fit(int threads, size_t shared)
{
    int blocks = attributes[CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR];
    int by_threads = attributes[CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR] / threads;
    int by_memory =
        (int)((size_t)attributes[CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR] /
              (shared + (size_t)attributes[CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK]));
    blocks = by_threads < blocks ? by_threads : blocks;
    return by_memory < blocks ? by_memory : blocks;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads,
                                                     size_t shared)
{
    UNTRACED(function && threads > 0 ? DONE(*blocks = blocks_that_fit(threads, shared))
                                     : SIM_INVALID_VALUE);
}
