#include "src/inprocess/runtime/sycl/sycl_devices.h"

#include <dlfcn.h>

#include "ref/status.h"
#include "src/inprocess/runtime/source.h"

/* From sycl/backend_types.hpp and ur_api.h. */
enum {
    BACKEND_LEVEL_ZERO = 2,
    BACKEND_CUDA = 3,
    BACKEND_HIP = 6,
    ALL_DEVICE_TYPES = 2
};

static const struct {
    const char *soname;
    size_t device_size;
} releases[] = {
    {"libsycl.so.9", sizeof(void *)},     /* 2026: a pointer */
    {"libsycl.so.8", 2 * sizeof(void *)}, /* 2025: a shared_ptr */
};

/* libstdc++'s std::vector. */
typedef struct {
    const char *begin, *end, *end_of_storage;
} vector;

static void *open_library(dc_gpus_access access, size_t *device_size)
{
    for (size_t i = 0; i < DC_COUNT(releases); i++) {
        void *library =
            dlopen(releases[i].soname, RTLD_LAZY | (access == DC_GPUS_LOAD ? 0 : RTLD_NOLOAD));
        *device_size = releases[i].device_size;
        if (library)
            return library;
    }
    return NULL;
}

/* Kokkos's get_sycl_devices() (core/src/SYCL/Kokkos_SYCL.cpp, 4.6.01) takes the GPUs of one backend
 * where it was built for an architecture, and else every device. Only the second kind of build runs
 * on OpenCL, and Level Zero's GPUs stand first in either list. */
bool dc_sycl_devices_list(dc_gpus_access access, dc_sycl_devices *out, char why_not[DC_REASON_SIZE])
{
    size_t device_size;
    void *library = open_library(access, &device_size);
    if (!library)
        return dc_source_refuse(why_not, "the SYCL library of oneAPI 2025 or 2026 is not %s",
                                access == DC_GPUS_LOAD ? "installed" : "loaded");
    vector (*get_devices)(uint32_t) =
        dlsym(library, "_ZN4sycl3_V16device11get_devicesENS0_4info11device_typeE");
    char (*get_backend)(const void *) = dlsym(library, "_ZNK4sycl3_V16device11get_backendEv");
    bool (*is_gpu)(const void *) = dlsym(library, "_ZNK4sycl3_V16device6is_gpuEv");
    out->native_handle = dlsym(library, "_ZNK4sycl3_V16device9getNativeEv");
    if (!get_devices || !get_backend || !is_gpu || !out->native_handle)
        return dc_source_refuse(why_not,
                                "the SYCL library does not list its devices as DPC++'s does");

    vector all = get_devices(ALL_DEVICE_TYPES);
    uint32_t gpus_of[BACKEND_HIP + 1] = {0};
    out->count = 0;
    for (const char *object = all.begin; object < all.end && out->count < DC_GPUS_MAX;
         object += device_size) {
        unsigned char backend = (unsigned char)get_backend(object);
        bool is_preferred = is_gpu(object) && (backend == BACKEND_LEVEL_ZERO ||
                                               backend == BACKEND_CUDA || backend == BACKEND_HIP);
        out->devices[out->count] = (dc_sycl_device){
            .object = object,
            .ordinal = is_preferred ? gpus_of[backend]++ : out->count,
            .is_level_zero = is_preferred && backend == BACKEND_LEVEL_ZERO,
            .is_preferred = is_preferred,
        };
        out->count++;
    }
    return true;
}

bool dc_sycl_devices_count(uint32_t *count, char why_not[DC_REASON_SIZE])
{
    dc_sycl_devices listed = {0};
    if (!dc_sycl_devices_list(DC_GPUS_LOAD, &listed, why_not))
        return false;
    uint32_t preferred = 0;
    for (const dc_sycl_device *device = listed.devices; device < listed.devices + listed.count;
         device++)
        preferred += device->is_preferred && device->ordinal == preferred;
    *count = preferred > 0 ? preferred : listed.count;
    return true;
}
