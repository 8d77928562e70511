/* The table of GPU runtimes, a row each. A device is a runtime and an ordinal, and the runtime's
 * list of GPUs names the physical one. Vendors' libraries are opened at run time, so this needs
 * only libc. */
#ifndef DC_RUNTIME_H
#define DC_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "ref/mask.h"
#include "src/inprocess/runtime/gpus.h"

#ifdef __cplusplus
extern "C" {
#endif

#define DC_RUNTIMES_MAX 8
#define DC_REASON_SIZE 256

typedef enum {
    DC_WATCH_NOTHING,
    DC_WATCH_PLACEMENT, /* until each device that is chosen has had a launch */
    DC_WATCH_SAMPLES,   /* memory and streams always, and other work while resumed */
    DC_WATCH_ALL,
} dc_watch;

/* A variable that `devcheck run` sets so that the runtime loads the checker as it starts. */
typedef struct {
    const char *name;
    const char *value;         /* NULL for the checker's path */
    char separator;            /* of a list, which keeps the user's entries; 0 for a single value */
    bool has_quotes;           /* an entry may stand in double quotes, with \ before " and \ */
    bool is_last;              /* in the list; otherwise ours goes first */
    const char *moved_to;      /* keeps a single value of the user's; without it, theirs stays */
    const char *refused_by[2]; /* programs for whose sake it is left unset */
} dc_injection_variable;

/* What a runtime's own source provides. One that the build has no headers for provides nothing. */
typedef struct {
    /* Starts, or changes how much is watched. False, with the reason and the remedy, if it cannot.
     * It loads no driver and creates no context. */
    bool (*watch)(dc_watch how_much, char why_not[DC_REASON_SIZE]);
    void (*resume)(void); /* turns hooks on again that it has turned off under DC_WATCH_SAMPLES */
    bool (*current)(uint32_t *ordinal);
} dc_witness_calls;

typedef struct {
    void (*list)(dc_gpus_access access, dc_gpus *out);
    bool (*select)(const dc_gpus *gpus, uint32_t ordinal);
} dc_gpu_calls;

typedef struct dc_runtime {
    const char *name;         /* "cuda", as options and records spell it */
    const char *title;        /* "the CUDA driver" */
    const char *witness;      /* "cupti" */
    uint32_t type;            /* the Kokkos backend that it vouches for, and the type of its work */
    bool has_masks;           /* a vendor's masks hide its GPUs */
    dc_vendor vendor;         /* which */
    bool tells_contexts;      /* its list of GPUs says where the process holds one */
    bool is_layered;          /* may do its work through another row, which then names the GPU */
    const char *libraries[3]; /* it is loaded if one of these is, as dc_loaded_path() names them */
    dc_injection_variable injection[4]; /* those in use have a name */
    const char *build_needs;            /* what to set to build a witness that is absent */
    const dc_witness_calls *witness_calls;
    const dc_gpu_calls *gpu_calls; /* NULL if it cannot name physical GPUs */
    /* How many devices Kokkos chooses among, where those need not be the GPUs that it lists. It
     * opens and starts the runtime. */
    bool (*count_devices)(uint32_t *count, char why_not[DC_REASON_SIZE]);
} dc_runtime;

extern const dc_runtime dc_runtimes[];
extern const size_t dc_runtime_count;

/* NULL if the backend has no row. */
const dc_runtime *dc_runtime_of_type(uint32_t type);

bool dc_runtime_is_loaded(const dc_runtime *runtime);

#ifdef __cplusplus
}
#endif
#endif
