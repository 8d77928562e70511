/* The GPUs that this process sees, asked of the vendor's library without creating a context. Needs
 * only libc. */
#ifndef DC_GPUS_H
#define DC_GPUS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DC_GPUS_MAX 256

typedef struct {
    char uuid[48]; /* "GPU-5d1c...", as a mask would name it */
    char pci[16];  /* with the domain, in lower case: "0000:c1:00.0" */
    char name[96];
    bool has_context; /* this process holds one there; false where the vendor cannot tell */
} dc_gpu;

typedef struct {
    uint32_t type; /* DC_TYPE_CUDA or DC_TYPE_HIP; DC_TYPE_SERIAL if there is no runtime */
    uint32_t count;
    bool is_virtual;
    char why_none[256];       /* where the count is 0 */
    dc_gpu gpus[DC_GPUS_MAX]; /* by ordinal */
} dc_gpus;

typedef enum {
    DC_GPUS_IF_LOADED, /* inside an application: ask only a runtime that it has loaded itself */
    DC_GPUS_LOAD,      /* open the CUDA driver, or else the HIP runtime */
} dc_gpus_access;

void dc_gpus_list(dc_gpus_access access, dc_gpus *out);

/* Makes a device of the listed runtime current for the calling thread. False if that fails. */
bool dc_gpus_select(const dc_gpus *gpus, uint32_t ordinal);

#ifdef __cplusplus
}
#endif
#endif
