/* What differs between Kokkos releases. A new release is a row in id/release.c, and what it changes
 * is a trait there. Nothing else compares versions. All pure. */
#ifndef DC_RELEASE_H
#define DC_RELEASE_H

#include <stddef.h>

#include "devid.h"
#include "status.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A version as Kokkos's own KOKKOS_VERSION macro has it: 4.6.01 is 40601. */
#define DC_VERSION(major, minor, patch) ((major)*10000u + (minor)*100u + (patch))

/* How a release chooses a device; assign.h has the rules. */
typedef enum {
    DC_SELECTS_ON_REQUEST, /* to 3.3: by rank only if given a number of devices */
    DC_SELECTS_ORDINAL,    /* 3.4 to 3.6: a device id is a runtime ordinal */
    DC_SELECTS_FROM_LIST,  /* 3.7 to 4.2: it is a position in the visible list */
    DC_SELECTS_LIST_ONLY,  /* 4.3 on: and the old count and skip settings are gone */
} dc_selection;

/* Patch releases that behave alike. */
typedef struct {
    uint32_t first, last;
    uint32_t interface_version;
    dc_dialect dialect;
    uint32_t type_count; /* it names the types below this code */
    dc_selection selection;
    uint32_t rank_variables; /* how many launchers' local-rank variables it reads */
} dc_series;

typedef struct {
    const dc_series *series; /* for a version that is not listed, the nearest before it */
    uint32_t version;
    bool known; /* false if the version is not listed */
    bool exact; /* false if the version is only the newest that fits an interface version */
} dc_release;

/* Something that some releases do and others do not. The values are fixed. */
typedef enum {
    /* What a tool is told. */
    DC_TRAIT_TYPE_CODES = 0,            /* ids name the backend */
    DC_TRAIT_TUNING_EVENTS = 1,         /* the six tuning callbacks */
    DC_TRAIT_DUAL_VIEW_EVENTS = 2,      /* dual_view_sync and dual_view_modify */
    DC_TRAIT_METADATA = 3,              /* declare_metadata */
    DC_TRAIT_TOOL_SETTINGS = 4,         /* request_tool_settings, and the programming interface */
    DC_TRAIT_TOOL_FLAGS = 5,            /* --kokkos-tools-*, parse_args and print_help */
    DC_TRAIT_FENCE_EVENTS = 6,          /* begin_fence and end_fence are raised */
    DC_TRAIT_PARSES_ARGS_TWICE = 7,     /* parse_args is called two times */
    DC_TRAIT_TOOLS_LIBS_VARIABLE = 8,   /* KOKKOS_TOOLS_LIBS, after KOKKOS_PROFILE_LIBRARY */
    DC_TRAIT_PLATFORM_METADATA = 9,     /* the key "platform" */
    DC_TRAIT_PLAIN_BACKEND_NAME = 10,   /* "Default Device" is "Cuda", not a mangled name */
    DC_TRAIT_SYCL_DEVICE_IN_ID = 11,    /* a SYCL kernel's id has its device */
    DC_TRAIT_SEVERAL_CUDA_DEVICES = 12, /* instances of one process may be on several devices */
    DC_TRAIT_SEVERAL_HIP_DEVICES = 13,
    /* Backends and memory spaces. */
    DC_TRAIT_OPENMPTARGET = 14,
    DC_TRAIT_HBW_SPACE = 15,
    DC_TRAIT_SYCL_SHARED_SPACE = 16,
    DC_TRAIT_SYCL_HOST_SPACE = 17,
    DC_TRAIT_HIP_MANAGED_SPACE = 18,
    /* The choice of a device. */
    DC_TRAIT_FIRST_DEVICE_FLAGS = 19,    /* --[kokkos-]device and --[kokkos-]ndevices */
    DC_TRAIT_SECOND_DEVICE_FLAGS = 20,   /* --device-id and --[kokkos-]num-devices */
    DC_TRAIT_DEVICE_ID_FLAG = 21,        /* --kokkos-device-id */
    DC_TRAIT_DEVICE_LIST = 22,           /* KOKKOS_VISIBLE_DEVICES and --kokkos-map-device-id-by */
    DC_TRAIT_CTEST_GROUPS = 23,          /* CTest's resource groups allot devices */
    DC_TRAIT_RANK_MUST_PARSE = 24,       /* a local rank that is no number stops the program */
    DC_TRAIT_NEGATIVE_RANK_IS_NONE = 25, /* a negative local rank counts as none */
    DC_TRAIT_DEVICE_ID_QUERY = 26,       /* Kokkos::device_id() */
    DC_TRAIT_NUM_DEVICES_QUERY = 27,     /* Kokkos::num_devices() */
    DC_TRAIT_READS_HYDRA_AND_PMI = 28,   /* MPI_LOCALRANKID and PMI_LOCAL_RANK give a local rank */
    DC_TRAIT_READS_PALS = 29,            /* so does PALS_LOCAL_RANKID */
    DC_TRAIT_ALWAYS = 30,                /* for a column of a table: true of every release */
    DC_TRAIT_NEVER = 31,
    DC_TRAIT_NUMA_SETTINGS = 32,   /* --threads, --numa and their variables, in their first form */
    DC_TRAIT_CHECKS_SETTINGS = 33, /* a bad thread count or switch stops the program */
    DC_TRAIT_DEPRECATED_THREAD_FLAGS = 34, /* --threads, --num-threads and --kokkos-threads */
    DC_TRAIT_LIMIT                         /* grows from release to release */
} dc_trait;

typedef struct {
    uint32_t since, until; /* the first version with the trait, and the first without it again */
    const char *source;    /* where to see it in Kokkos: release, file under core/src, and name */
} dc_trait_range;

extern const dc_trait_range dc_release_traits[DC_TRAIT_LIMIT];

bool dc_release_has(dc_release release, dc_trait trait);

/* Oldest first; NULL past the end. */
const dc_series *dc_release_series(size_t index);

dc_release dc_release_newest(void);

/* Reads "4.6.01", "4.6.1", or "4.6" for its last patch, with an optional "v" and blanks around.
 * DC_ERR_RANGE for a release before 2.9. */
DC_MUST_USE dc_status dc_release_parse(const char *text, dc_release *out);

/* From what a tool is told. `kokkos_version` is the "Kokkos Version" metadata, or NULL. */
dc_release dc_release_detect(uint64_t interface_version, const char *kokkos_version);

/* As Kokkos spells it: "4.6.01", but "5.0.2". */
typedef struct {
    char text[9];
} dc_release_name;
dc_release_name dc_release_spell(uint32_t version);

#ifdef __cplusplus
}
#endif
#endif
