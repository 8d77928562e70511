/* Pairs begins with ends. */
#ifndef DC_PAIRING_H
#define DC_PAIRING_H

#include "check.h"

/* So many begins or ends of a kind in a row, with none of the other, are no slip: the program has
 * replaced the other callback. */
#define DC_REPLACED_AFTER 3u

/* The handle is never 0, and `handle % DC_OPEN_MAX` is unique among open callbacks. */
uint64_t dc_check_begin(dc_check *check, dc_thread *thread, dc_call call, const char *label,
                        uint32_t devid);

/* On any thread and in any order. False if the handle is not that of an open callback. */
bool dc_check_end(dc_check *check, dc_thread *thread, dc_call call, uint64_t handle);

/* The first half of a begin, which neither counts nor judges. NULL if no slot is free. */
dc_open *dc_pairing_open(dc_check *check, dc_thread *thread, dc_call call, const char *label,
                         uint32_t devid);

/* The open callback with this handle, and the innermost of a thread; or NULL. */
dc_open *dc_pairing_find(dc_check *check, uint64_t handle);
dc_open *dc_pairing_innermost(dc_check *check, const dc_thread *thread);

#endif
