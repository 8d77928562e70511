/* The device that Kokkos::initialize() selects, release by release, misreadings included. With the
 * headers below, all of placement. All pure; reasons borrow from the process. */
#ifndef DC_ASSIGN_H
#define DC_ASSIGN_H

#include "launcher.h"
#include "mask.h"
#include "policy.h"
#include "reason.h"
#include "release.h"

#ifdef __cplusplus
extern "C" {
#endif

#define DC_HOST_ONLY (-1) /* the device count of a build with no GPU backend */

typedef struct {
    dc_reasons reasons;
    int32_t ordinal;    /* the runtime's; DC_NONE unless decided, and in a host-only build */
    int32_t candidates; /* how many devices Kokkos chose among; DC_NONE in a host-only build */
    int32_t position;   /* the first place of the ordinal among them (from 3.7), or DC_NONE */
} dc_assignment;

/* `device_count` is the runtime's, after the vendor masks, or DC_HOST_ONLY. */
dc_assignment dc_assign_kokkos(dc_release release, const dc_process *process, int32_t device_count);

/* Whether the release knows the launcher's local-rank variable. */
bool dc_assign_reads(dc_release release, const dc_launcher *launcher);

/* What Kokkos::device_id() and Kokkos::num_devices() return. DC_ERR_UNKNOWN if the release lacks
 * the function or the program would not get an answer; DC_ERR_RANGE if the call aborts. */
DC_MUST_USE dc_status dc_assign_device_id(dc_release release, const dc_assignment *assignment,
                                          int32_t *out);
DC_MUST_USE dc_status dc_assign_num_devices(dc_release release, const dc_assignment *assignment,
                                            int32_t *out);

#ifdef __cplusplus
}
#endif
#endif
