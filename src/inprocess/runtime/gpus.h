/* The GPUs that this process sees, asked of a runtime without creating a context. Needs only libc.
 */
#ifndef DC_GPUS_H
#define DC_GPUS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DC_GPUS_MAX 256

struct dc_runtime;

typedef struct {
    char uuid[48]; /* "GPU-5d1c..." or "MIG-5d1c...", as a mask would name it */
    char pci[16];  /* with the domain, in lower case: "0000:c1:00.0" */
    char name[96];
    bool has_context; /* this process holds one there; false where the vendor cannot tell */
    /* A MIG instance or an AMD partition. Others may have its address, and on AMD its UUID too. */
    bool is_partition;
    bool has_mps; /* contexts on it run through NVIDIA's Multi-Process Service */
} dc_gpu;

typedef struct {
    const struct dc_runtime *runtime; /* NULL if there is none */
    uint32_t type;                    /* the runtime's; DC_TYPE_SERIAL if there is none */
    uint32_t count;
    int64_t on_node; /* how many this process could use without its mask, or DC_NONE */
    bool is_virtual;
    bool failed;              /* the count is 0, though there may be GPUs */
    char why_none[256];       /* where the count is 0 */
    dc_gpu gpus[DC_GPUS_MAX]; /* by ordinal */
} dc_gpus;

typedef enum {
    DC_GPUS_IF_LOADED, /* inside an application: ask only a runtime that it has loaded itself */
    DC_GPUS_LOAD,      /* open and start the runtime if it is installed */
} dc_gpus_access;

void dc_gpus_of(const struct dc_runtime *runtime, dc_gpus_access access, dc_gpus *out);

/* Those of the first runtime that has any. One that the program has loaded goes first. */
void dc_gpus_list(dc_gpus_access access, dc_gpus *out);

/* Makes a device of the listed runtime current for the calling thread. False if that fails. */
bool dc_gpus_select(const dc_gpus *gpus, uint32_t ordinal);

#ifdef __cplusplus
}
#endif
#endif
