/* The records of counts and findings; docs/run-directory.md has the format. They are composed under
 * the check's lock, so nothing here does I/O or calls a runtime. */
#ifndef DC_STORE_H
#define DC_STORE_H

#include "ref/check.h"
#include "src/inprocess/checker/record.h"

/* What is new since the last call, and each count that has doubled; or at the end, all that has
 * changed. */
void dc_store_update(dc_records *records, const dc_check *check, bool at_end);

/* The count of events at which the next update is due, news or not. */
uint64_t dc_store_next_due(void);

void dc_store_kokkos(dc_records *records, const dc_check *check, uint64_t interface_version,
                     const char *version);
void dc_store_unchecked(dc_records *records, dc_rule rule, const char *reason);

/* The forbidden regions, as an array; with `totals`, only those that were entered. */
void dc_store_regions(dc_records *records, const char *key, const dc_check_options *options,
                      const dc_totals *totals);

/* In the child of a fork, whose file has said nothing yet. */
void dc_store_reset(void);

#endif
