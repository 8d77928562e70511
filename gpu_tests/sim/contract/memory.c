/* The kinds of memory, symbols, and peers. */
#include <string.h>

#include "gpu_tests/sim/contract/contract.h"
#include "gpu_tests/sim/contract/kernels.h"

static void expect_kind(void *pointer, enum cudaMemoryType type, int device, bool is_on_host)
{
    struct cudaPointerAttributes got;
    OK(cudaPointerGetAttributes(&got, pointer));
    EXPECT(got.type, type);
    EXPECT(got.device, device);
    EXPECT(got.hostPointer == (is_on_host ? pointer : NULL), true);
    EXPECT(got.devicePointer != NULL, type != cudaMemoryTypeUnregistered);
}

static void check_kinds(void)
{
    static _Alignas(4096) char own[4096];
    char *device, *managed, *pinned;
    CUdeviceptr start;
    size_t size;
    OK(cudaMalloc((void **)&device, 1000));
    OK(cudaMallocManaged((void **)&managed, 1000, cudaMemAttachGlobal));
    OK(cudaMallocHost((void **)&pinned, 1000));
    EXPECT(((uintptr_t)device | (uintptr_t)managed | (uintptr_t)pinned) % 256, 0);
    expect_kind(device + 999, cudaMemoryTypeDevice, 0, false);
    expect_kind(managed + 999, cudaMemoryTypeManaged, 0, true);
    expect_kind(pinned + 999, cudaMemoryTypeHost, 0, true);
    expect_kind(own, cudaMemoryTypeUnregistered, cudaInvalidDeviceId, true);
    OK(DRIVER(cuMemGetAddressRange)(&start, &size, (CUdeviceptr)device + 500));
    EXPECT(start == (CUdeviceptr)device && size == 1000, true);

    OK(cudaHostRegister(own, sizeof own, 0));
    expect_kind(own + 1, cudaMemoryTypeHost, 0, true);
    FAILS(cudaHostRegister(own, sizeof own, 0), cudaErrorHostMemoryAlreadyRegistered);
    OK(cudaHostUnregister(own));
    FAILS(cudaHostUnregister(own), cudaErrorHostMemoryNotRegistered);

    FAILS(cudaMemset(device, 0, 1001), cudaErrorInvalidValue);
    FAILS(cudaMemcpy(device + 1, own, 1000, cudaMemcpyDefault), cudaErrorInvalidValue);
    FAILS(cudaFree(device + 256), cudaErrorInvalidValue);
    FAILS(cudaFreeHost(device), cudaErrorInvalidValue);
    OK(cudaFree(device) | cudaFree(managed) | cudaFreeHost(pinned));
    FAILS(cudaFree(device), cudaErrorInvalidValue);
    FAILS(cudaMalloc((void **)&device, (size_t)1 << 50), cudaErrorMemoryAllocation);
    OK(cudaMalloc((void **)&device, 0));
    EXPECT(device == NULL, true);
}

static void check_rows(void)
{
    char *device, rows[9] = "";
    size_t pitch;
    OK(cudaMallocPitch((void **)&device, &pitch, 4, 2));
    EXPECT(pitch, 512);
    OK(cudaMemset2D(device, pitch, '.', 4, 2));
    OK(cudaMemcpy2D(device + 1, pitch, "ab-cd", 3, 2, 2, cudaMemcpyHostToDevice));
    OK(cudaMemcpy2D(rows, 4, device, pitch, 4, 2, cudaMemcpyDefault));
    OK(strcmp(rows, ".ab..cd."));
    OK(cudaFree(device));
}

/* Each device has a copy of its own. */
static void check_symbols(int count)
{
    const void *table = plain_kernels().table;
    size_t size = 0;
    void *address;
    for (int device = 0; device < count; device++) {
        OK(cudaSetDevice(device));
        OK(cudaMemcpyToSymbol(table, &device, sizeof device, 252, cudaMemcpyHostToDevice));
    }
    for (int device = count - 1, value = -1; device >= 0; device--) {
        OK(cudaSetDevice(device));
        OK(cudaMemcpyFromSymbol(&value, table, sizeof value, 252, cudaMemcpyDeviceToHost));
        EXPECT(value, device);
    }
    OK(cudaGetSymbolSize(&size, table));
    EXPECT(size, 256);
    OK(cudaGetSymbolAddress(&address, table));
    expect_kind(address, cudaMemoryTypeDevice, 0, false);
    FAILS(cudaMemcpyToSymbol(table, &size, 8, 252, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    FAILS(cudaMemcpyToSymbol(&size, &size, 8, 0, cudaMemcpyHostToDevice), cudaErrorInvalidSymbol);
}

static void check_peers(int count)
{
    int can = -1;
    void *memory;
    CUdeviceptr reached;
    OK(cudaDeviceCanAccessPeer(&can, 0, 0));
    EXPECT(can, 0);
    if (count < 2 || !OK(cudaDeviceCanAccessPeer(&can, 0, 1)) || !can) {
        not_checked("peer access, which takes two GPUs that are peers");
        return;
    }
    OK(cudaSetDevice(1));
    OK(cudaMalloc(&memory, 8));
    OK(cudaSetDevice(0));
    for (int enabled = 0; enabled < 2; enabled++) {
        EXPECT(DRIVER(cuPointerGetAttribute)(&reached, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                             (CUdeviceptr)memory),
               enabled ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE);
        FAILS(cudaDeviceEnablePeerAccess(1, 0),
              enabled ? cudaErrorPeerAccessAlreadyEnabled : cudaSuccess);
    }
    OK(cudaDeviceDisablePeerAccess(1));
    FAILS(cudaDeviceDisablePeerAccess(1), cudaErrorPeerAccessNotEnabled);
    OK(cudaFree(memory));
}

void check_memory(int count)
{
    OK(cudaSetDevice(0));
    check_kinds();
    check_rows();
    check_symbols(count);
    check_peers(count);
}
