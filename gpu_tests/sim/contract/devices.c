/* Devices, and what belongs to each. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "gpu_tests/sim/contract/contract.h"
#include "ref/devid.h"
#include "src/inprocess/runtime/gpus.h"
#include "src/inprocess/runtime/names.h"

static dc_gpus gpus;

static int current_device(void)
{
    int device = -1;
    OK(cudaGetDevice(&device));
    return device;
}

static int owner_of(const void *pointer)
{
    struct cudaPointerAttributes attributes = {.device = -1};
    OK(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.device;
}

/* As Kokkos asks. */
static int device_of(cudaStream_t stream)
{
    CUcontext context = NULL;
    CUdevice device = -1;
    OK(DRIVER(cuStreamGetCtx)(stream, &context));
    OK(DRIVER(cuCtxPushCurrent)(context));
    OK(DRIVER(cuCtxGetDevice)(&device));
    EXPECT(current_device(), device);
    OK(DRIVER(cuCtxPopCurrent)(&context));
    return device;
}

static void check_names(int device)
{
    const dc_gpu *listed = &gpus.gpus[device];
    struct cudaDeviceProp properties;
    dc_gpu named;
    char pci[32];
    int bus = -1;
    OK(cudaGetDeviceProperties(&properties, device));
    dc_gpu_name_uuid(&named, properties.uuid.bytes);
    OK(strcmp(named.uuid, listed->uuid));
    OK(strcmp(properties.name, listed->name));
    snprintf(pci, sizeof pci, "%04x:%02x:%02x.0", (unsigned)properties.pciDomainID,
             (unsigned)properties.pciBusID, (unsigned)properties.pciDeviceID);
    OK(strcmp(pci, listed->pci));
    OK(cudaDeviceGetPCIBusId(pci, sizeof pci, device));
    OK(strcasecmp(pci, listed->pci));
    OK(cudaDeviceGetAttribute(&bus, cudaDevAttrPciBusId, device));
    EXPECT(bus, properties.pciBusID);
    for (int other = 0; other < device; other++)
        EXPECT(!strcmp(gpus.gpus[other].uuid, listed->uuid) ||
                   !strcmp(gpus.gpus[other].pci, listed->pci),
               false);
}

static void check_bad_ordinal(int ordinal)
{
    struct cudaDeviceProp properties;
    CUdevice device;
    int before = current_device();
    EXPECT(cudaSetDevice(ordinal), cudaErrorInvalidDevice);
    EXPECT(cudaGetLastError(), cudaErrorInvalidDevice);
    EXPECT(current_device(), before);
    EXPECT(cudaGetDeviceProperties(&properties, ordinal), cudaErrorInvalidDevice);
    EXPECT(DRIVER(cuDeviceGet)(&device, ordinal), CUDA_ERROR_INVALID_DEVICE);
    EXPECT(dc_gpus_select(&gpus, (uint32_t)ordinal), false);
    cudaGetLastError();
}

/* Exactly this device has one; -1 for none. */
static void expect_context_on(int device)
{
    dc_gpus_list(DC_GPUS_IF_LOADED, &gpus);
    for (int other = 0; other < (int)gpus.count; other++)
        EXPECT(gpus.gpus[other].has_context, other == device);
}

static void *start_on_device_zero(void *last)
{
    void *memory = NULL;
    EXPECT(current_device(), 0);
    OK(cudaMalloc(&memory, 8));
    EXPECT(owner_of(memory), 0);
    OK(cudaFree(memory));
    EXPECT(dc_gpus_select(&gpus, (uint32_t) * (int *)last / 2), true);
    EXPECT(current_device(), *(int *)last / 2);
    return NULL;
}

static void check_belongings(int device, int other)
{
    char *memory = NULL, *pooled = NULL, *copy = NULL, byte = 0;
    cudaStream_t stream, other_stream;
    cudaEvent_t event;
    OK(cudaSetDevice(device));
    OK(cudaStreamCreate(&stream));
    OK(cudaEventCreate(&event));
    OK(cudaMalloc((void **)&memory, 64));
    OK(cudaMallocAsync((void **)&pooled, 64, stream));
    OK(cudaMemsetAsync(memory, device + 1, 64, stream));
    OK(cudaEventRecord(event, stream));

    OK(cudaSetDevice(other));
    OK(cudaStreamSynchronize(stream));
    EXPECT(device_of(stream), device);
    EXPECT(current_device(), other);
    EXPECT(owner_of(memory + 63), device);
    EXPECT(owner_of(pooled + 63), device);
    OK(cudaStreamCreate(&other_stream));
    EXPECT(cudaEventRecord(event, other_stream),
           other == device ? cudaSuccess : cudaErrorInvalidResourceHandle);
    cudaGetLastError();

    OK(cudaMalloc((void **)&copy, 64));
    OK(cudaMemcpyPeer(copy, other, memory, device, 64));
    OK(cudaMemcpy(&byte, copy + 63, 1, cudaMemcpyDeviceToHost));
    EXPECT(byte, (char)(device + 1));
    OK(cudaFree(copy) | cudaFree(memory) | cudaFree(pooled));
    OK(cudaStreamDestroy(stream) | cudaStreamDestroy(other_stream));
}

static void check_reset(int device)
{
    void *memory = NULL;
    OK(cudaSetDevice(device));
    OK(cudaDeviceReset());
    EXPECT(current_device(), device);
    OK(cudaMalloc(&memory, 8));
    EXPECT(owner_of(memory), device);
    OK(cudaFree(memory));
}

void check_devices(int count)
{
    int counted = 0, last = count - 1;
    OK(cudaGetDeviceCount(&counted));
    EXPECT(counted, count);
    EXPECT(current_device(), 0);
    expect_context_on(-1);
    EXPECT(gpus.type, DC_TYPE_CUDA);
    EXPECT(gpus.count, count);
    for (int device = 0; device < count; device++)
        check_names(device);
    expect_context_on(-1);

    OK(cudaSetDevice(last));
    expect_context_on(last);
    check_bad_ordinal(count);
    check_bad_ordinal(-1);
    on_another_thread(start_on_device_zero, &last);
    EXPECT(current_device(), last);
    EXPECT(owner_of(&counted), cudaInvalidDeviceId);
    for (int device = 0; device < count; device++)
        check_belongings(device, (device + 1) % count);
    check_reset(last);
    check_reset(0);
}
