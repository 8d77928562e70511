/* What one process leaves in the run directory; docs/run-directory.md has the format. Calls must
 * not overlap, and all but the first do nothing until a file has been begun. */
#ifndef DC_STORE_H
#define DC_STORE_H

#include "ref/check.h"
#include "src/inprocess/checker/settings.h"
#include "src/inprocess/runtime/witness.h"

typedef struct {
    dc_checker_settings settings;
    dc_witness witness;
    uint64_t interface_version;
    char kokkos_version[64]; /* empty until Kokkos has named it */
    bool forked;
} dc_checked_process;

void dc_store_begin(const dc_checked_process *process);
void dc_store_version(const dc_checked_process *process);

/* Writes what is new, and each count that has doubled. */
void dc_store_update(const dc_check *check);

/* The count of events at which the next update is due, news or not. */
uint64_t dc_store_next_due(void);

/* Outside Kokkos::finalize the GPU runtime may be gone, and is not asked. */
void dc_store_end(const dc_check *check, bool is_finalizing);

/* In the child of a fork: the file is the parent's. */
void dc_store_disown(void);

/* Why a rule could not be checked in full although it had what it needs, or NULL. */
const char *dc_store_limit(const dc_check *check, dc_rule rule);

#endif
