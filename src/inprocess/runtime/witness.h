/* What the GPU runtime really did, learnt from the runtime and never from an id. Vendors' libraries
 * are opened at run time, so this needs only libc. */
#ifndef DC_WITNESS_H
#define DC_WITNESS_H

#include <stdbool.h>

#include "ref/event.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Called on the thread that made the driver call, before that call returns. Calls that failed are
 * not reported. */
typedef void dc_work_sink(const dc_work *work);

typedef struct {
    const char *name;  /* "cupti", "hip" or "none" */
    uint32_t type;     /* the backend whose work it sees, unless it is "none" */
    bool is_virtual;   /* the ordinals are those of virtual GPUs */
    char why_not[256]; /* for "none": what is missing or in the way, and the remedy */
} dc_witness;

/* Watches the runtime that this process has loaded, if any. It loads no driver and creates no
 * context. One witness runs at a time; start and stop it from one thread. */
dc_witness dc_witness_start(dc_work_sink *sink);
void dc_witness_stop(void);

/* The calling thread's current device. False if there is no witness or no current device. */
bool dc_witness_current(uint32_t *ordinal);

/* How many calls it saw but could not place on a device. */
uint64_t dc_witness_missed(void);

#ifdef __cplusplus
}
#endif
#endif
