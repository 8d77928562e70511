/* One spelling for the CUDA and the HIP runtime: GPU(Malloc) is cudaMalloc or hipMalloc. For C and
 * C++. Define GPU_TESTS_HIP for HIP. */
#ifndef GPU_TESTS_VENDOR_H
#define GPU_TESTS_VENDOR_H

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef GPU_TESTS_HIP
#include <hip/hip_runtime_api.h>
#define GPU(name) hip##name
typedef hipPointerAttribute_t gpu_pointer_attributes;
#else
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
typedef struct cudaPointerAttributes gpu_pointer_attributes;
#endif

/* On NVIDIA's platform HIP is only a header over CUDA, which does the work. */
#if defined(GPU_TESTS_HIP) && !defined(__HIP_PLATFORM_NVIDIA__)
#define GPU_IS_AMD 1
#else
#define GPU_IS_AMD 0
#endif

/* Kokkos's code for the backend. */
#define GPU_TYPE (GPU_IS_AMD ? 3u : 2u)

typedef GPU(Stream_t) gpu_stream;

/* A scenario cannot go on after a failed call, and says which it was. */
#define MUST(name, ...) gpu_must(GPU(name)(__VA_ARGS__), #name)

static inline void gpu_must(GPU(Error_t) error, const char *call)
{
    if (error == GPU(Success))
        return;
    fprintf(stderr, "%s%s failed: %s\n", GPU_IS_AMD ? "hip" : "cuda", call,
            GPU(GetErrorString)(error));
    exit(EXIT_FAILURE);
}

typedef struct {
    char text[48];
} gpu_uuid;

/* As the vendor's mask would spell it. */
static inline gpu_uuid gpu_uuid_of(int ordinal)
{
    gpu_uuid uuid = {"GPU-"};
    char *end = uuid.text + 4;
#if GPU_IS_AMD
    hipUUID digits = {{0}};
    MUST(DeviceGetUuid, &digits, ordinal);
    if (isxdigit((unsigned char)digits.bytes[15]))
        sprintf(end, "%.16s", digits.bytes);
    else /* a GPU that has none goes by its address */
        MUST(DeviceGetPCIBusId, end + sprintf(end, "XX-"), 32, ordinal);
#else
    struct cudaDeviceProp properties;
    gpu_must((GPU(Error_t))cudaGetDeviceProperties(&properties, ordinal), "GetDeviceProperties");
    for (int i = 0; i < 16; i++)
        end += sprintf(end, i == 4 || i == 6 || i == 8 || i == 10 ? "-%02x" : "%02x",
                       (unsigned char)properties.uuid.bytes[i]);
#endif
    return uuid;
}

#endif
