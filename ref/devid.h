/* The 32-bit id that Kokkos hands to a tool with each kernel and fence.
 *
 *      31      24 23    17 16             0
 *     |   type   | device |    instance    |
 *
 * This header stands alone, as C11 or C++; copy it into your tool. Every function is pure.
 *
 *     dc_dialect dialect = dc_dialect_guess(interface_version, kokkos_version_metadata);
 *     dc_devid_reading read = dc_devid_decode(dialect, devID, is_fence);
 *     if (read.states_device)
 *         printf("%s device %u\n", dc_devid_type_name(read.id.type), read.id.device);
 *
 * The device is the runtime's ordinal in this process. It never names a physical GPU.
 * Names of Kokkos's functions below are from core/src/impl/Kokkos_Profiling_Interface.hpp. */
#ifndef DC_DEVID_H
#define DC_DEVID_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define DC_TYPE_SHIFT 24
#define DC_DEVICE_SHIFT 17
#define DC_TYPE_MAX 255u
#define DC_DEVICE_MAX 127u
#define DC_INSTANCE_MAX 131071u
#define DC_DEFAULT_INSTANCE 1u
#define DC_BELOW_TYPE 0x00FFFFFFu /* all bits under the type; set, they mark a deep-copy fence */

/* DeviceType. */
enum {
    DC_TYPE_SERIAL,
    DC_TYPE_OPENMP,
    DC_TYPE_CUDA,
    DC_TYPE_HIP,
    DC_TYPE_OPENMPTARGET,
    DC_TYPE_HPX,
    DC_TYPE_THREADS,
    DC_TYPE_SYCL,
    DC_TYPE_OPENACC,
    DC_TYPE_COUNT, /* how many devcheck 1.0.0 had */
    DC_TYPE_NEXTSILICON = 9,
    DC_TYPE_LIMIT /* Kokkos's own "Unknown" moves between releases, so it has no code here */
};

/* How a release fills the word, oldest first. */
typedef enum {
    DC_DIALECT_ZERO,           /* to 3.0: always 0 */
    DC_DIALECT_TYPE_ONLY,      /* 3.1 to 3.4: 8 bits of type, 24 of an instance that stays 0 */
    DC_DIALECT_NO_DEVICE,      /* 3.5: the same bits; instances count from 1, and fences appear */
    DC_DIALECT_TYPE_IN_DEVICE, /* 3.6.00: the type is shifted by 17, and there is no device */
    DC_DIALECT_FULL            /* 3.6.01 on: the layout above, but fences leave the device 0 */
} dc_dialect;

typedef enum {
    DC_KIND_KERNEL,
    DC_KIND_INSTANCE_FENCE,
    DC_KIND_GLOBAL_FENCE,
    DC_KIND_DEEP_COPY_FENCE
} dc_devid_kind;

typedef struct {
    uint32_t type, device, instance;
} dc_devid;

/* What a word says. A field that it does not state is 0. */
typedef struct {
    dc_devid id;
    dc_devid_kind kind;
    bool states_type, states_device, states_instance;
} dc_devid_reading;

static inline const char *dc_devid_type_name(uint32_t type)
{
    static const char *const names[DC_TYPE_LIMIT] = {
        "Serial", "OpenMP",  "Cuda", "HIP",     "OpenMPTarget",
        "HPX",    "Threads", "SYCL", "OpenACC", "NextSilicon"};
    return type < DC_TYPE_LIMIT ? names[type] : "Unknown";
}

/* Whether the backend runs on the CPUs, and so has no device. */
static inline bool dc_devid_type_is_host(uint32_t type)
{
    return type == DC_TYPE_SERIAL || type == DC_TYPE_OPENMP || type == DC_TYPE_HPX ||
           type == DC_TYPE_THREADS;
}

/* False, with *out untouched, for a wide field, which would spill into its neighbour. */
static inline bool dc_devid_pack(dc_devid id, uint32_t *out)
{
    if (id.type > DC_TYPE_MAX || id.device > DC_DEVICE_MAX || id.instance > DC_INSTANCE_MAX)
        return false;
    *out = id.type << DC_TYPE_SHIFT | id.device << DC_DEVICE_SHIFT | id.instance;
    return true;
}

/* identifier_from_devid() in 4.6.01. */
static inline dc_devid dc_devid_unpack(uint32_t word)
{
    dc_devid id = {word >> DC_TYPE_SHIFT, word >> DC_DEVICE_SHIFT & DC_DEVICE_MAX,
                   word & DC_INSTANCE_MAX};
    return id;
}

/* For tools. `kokkos_version` is the "Kokkos Version" metadata, or NULL until it arrives. 3.0
 * cannot be told from 3.1, but its ids are all 0. */
static inline dc_dialect dc_dialect_guess(uint64_t interface_version, const char *kokkos_version)
{
    if (interface_version < 20210623)
        return DC_DIALECT_TYPE_ONLY;
    if (interface_version < 20211015)
        return DC_DIALECT_NO_DEVICE;
    if (kokkos_version && !strcmp(kokkos_version, "3.6.0"))
        return DC_DIALECT_TYPE_IN_DEVICE;
    return DC_DIALECT_FULL;
}

/* Moves 3.6.00's type to its place. A word that 3.6.00 cannot have made is left alone, so that
 * one which has been repaired reads rightly too. */
static inline uint32_t dc_devid_lift_type(uint32_t word, bool is_fence)
{
    dc_devid less_mark = dc_devid_unpack(word - DC_BELOW_TYPE);
    if (is_fence && less_mark.type == 0 && less_mark.instance == 0)
        return less_mark.device << DC_TYPE_SHIFT | DC_BELOW_TYPE;
    dc_devid id = dc_devid_unpack(word);
    return id.type == 0 ? id.device << DC_TYPE_SHIFT | id.instance : word;
}

static inline dc_devid_reading dc_devid_decode(dc_dialect dialect, uint32_t word, bool is_fence)
{
    dc_devid_reading read = {
        {0, 0, 0}, is_fence ? DC_KIND_INSTANCE_FENCE : DC_KIND_KERNEL, false, false, false};
    if (dialect == DC_DIALECT_ZERO)
        return read;
    if (dialect == DC_DIALECT_TYPE_IN_DEVICE)
        word = dc_devid_lift_type(word, is_fence);
    read.id.type = word >> DC_TYPE_SHIFT;
    read.states_type = true;

    /* The two special fences look like a device and an instance, so they are told apart first. */
    uint32_t rest = word & DC_BELOW_TYPE;
    if (is_fence && (rest == 0 || rest == DC_BELOW_TYPE)) {
        read.kind = rest == 0 ? DC_KIND_GLOBAL_FENCE : DC_KIND_DEEP_COPY_FENCE;
        return read;
    }
    read.states_instance = true;
    if (dialect <= DC_DIALECT_NO_DEVICE) {
        read.id.instance = rest;
        return read;
    }
    read.id = dc_devid_unpack(word);
    read.states_device = read.id.device != 0 || (dialect == DC_DIALECT_FULL && !is_fence);
    return read;
}

/* The word that Kokkos sends for `id`, defects and all: device_id() in 3.5.00, 3.6.00 and 4.6.01,
 * and for fences profile_fence_event() in Kokkos_Profiling.hpp. False, with *out untouched, where a
 * field is too wide or the word would read as another kind. */
static inline bool dc_devid_encode(dc_dialect dialect, dc_devid_kind kind, dc_devid id,
                                   uint32_t *out)
{
    uint32_t word;
    bool type_in_device = dialect == DC_DIALECT_TYPE_IN_DEVICE;
    if (!dc_devid_pack(id, &word) || (type_in_device && id.type > DC_DEVICE_MAX))
        return false;
    uint32_t type_part = id.type << (type_in_device ? DC_DEVICE_SHIFT : DC_TYPE_SHIFT);
    if (kind == DC_KIND_INSTANCE_FENCE &&
        (id.instance == 0 || type_part + id.instance == DC_BELOW_TYPE))
        return false;
    if (dialect == DC_DIALECT_ZERO)
        *out = 0;
    else if (kind == DC_KIND_GLOBAL_FENCE)
        *out = type_part;
    else if (kind == DC_KIND_DEEP_COPY_FENCE)
        *out = type_part + DC_BELOW_TYPE; /* a sum: in 3.6.00 it carries */
    else if (kind == DC_KIND_KERNEL && dialect == DC_DIALECT_FULL)
        *out = word;
    else
        *out = type_part + id.instance;
    return true;
}

/* The word in the full layout, with `device` put in where a kernel or an instance fence states
 * none. Releases before 3.6.00 declare another layout, so their words are left alone, as is a fence
 * that would then read as the deep-copy one. */
static inline uint32_t dc_devid_repair(dc_dialect dialect, uint32_t word, bool is_fence,
                                       uint32_t device)
{
    if (dialect < DC_DIALECT_TYPE_IN_DEVICE)
        return word;
    dc_devid_reading read = dc_devid_decode(dialect, word, is_fence);
    uint32_t whole =
        dialect == DC_DIALECT_TYPE_IN_DEVICE ? dc_devid_lift_type(word, is_fence) : word;
    /* Serial has no device, and one put there would read as 3.6.00's type. */
    if (read.states_instance && !read.states_device && read.id.type != DC_TYPE_SERIAL) {
        read.id.device = device;
        dc_devid_pack(read.id, &whole);
    }
    return dc_devid_decode(dialect, whole, is_fence).kind == read.kind ? whole : word;
}

#endif
