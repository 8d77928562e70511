/* The checker's side of the witnesses. They are also its second way in, by injection: a GPU runtime
 * that starts under `devcheck run` loads this library, whether or not there is a Kokkos. */
#ifndef DC_WATCH_H
#define DC_WATCH_H

#include "ref/event.h"

/* Frees the vendors' hooks, which a profiler behind us has the first right to. */
void dc_watch_give_way(void);

/* Starts the witnesses, and then the check of a Kokkos. */
void dc_watch_start_kokkos(uint64_t interface_version);

/* Looks for the runtime of the backend that an id names, if it was not there at the start. */
void dc_watch_look_for(uint32_t devid);

bool dc_watch_has_witness(void);

void dc_watch_end_kokkos(void);

#endif
