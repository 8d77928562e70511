/* SYCL's devices, asked of DPC++'s own library, so that selectors and allow-lists count as they do
 * for the program. It is called by its C++ names, which oneAPI 2025 and 2026 share. */
#ifndef DC_SYCL_DEVICES_H
#define DC_SYCL_DEVICES_H

#include "src/inprocess/runtime/runtime.h"

typedef struct {
    const void *object; /* a sycl::device, which lives as long as the process */
    uint32_t ordinal;   /* as Kokkos numbers it */
    bool is_level_zero;
    bool is_preferred; /* a GPU of a backend that Kokkos can be built for by name */
} dc_sycl_device;

typedef struct {
    uintptr_t (*native_handle)(const void *object);
    uint32_t count;
    dc_sycl_device devices[DC_GPUS_MAX];
} dc_sycl_devices;

/* Starts SYCL if the program has not, so never call it from within one of SYCL's calls. False, with
 * the reason, if the library is missing or of an unknown release. */
bool dc_sycl_devices_list(dc_gpus_access access, dc_sycl_devices *out,
                          char why_not[DC_REASON_SIZE]);

/* How many Kokkos chooses among. */
bool dc_sycl_devices_count(uint32_t *count, char why_not[DC_REASON_SIZE]);

#endif
