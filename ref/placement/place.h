/* One rank's settings, followed through the masks and Kokkos to a GPU. Thread-safe; a placement
 * owns nothing and borrows the process's strings. */
#ifndef DC_PLACE_H
#define DC_PLACE_H

#include "ref/assign.h"

typedef struct {
    dc_release release;
    dc_ranks ranks;
    dc_reasons reasons; /* the masks' and then the choice's, with the outcome of both */
    int32_t candidates; /* how many devices the choice was among */
    int32_t ordinal;    /* after the masks; DC_NONE unless decided */
    dc_visible_gpu on;  /* before them */
    bool by_policy;     /* guard or nearest chose, and not Kokkos */
} dc_placement;

/* With the ranks read and nothing chosen yet. */
dc_placement dc_place_begin(dc_release release, const dc_process *process);

/* A prediction for a node whose GPUs are known. */
dc_placement dc_place_predicted(dc_release release, const dc_process *process,
                                const dc_node_gpus *node);

/* For a rank that has run, and whose runtime showed it `device_count` GPUs, or DC_NONE if that is
 * not known: then the settings are still judged, but the ordinal stays DC_NONE. `on` is not told.
 */
dc_placement dc_place_observed(dc_release release, const dc_process *process, dc_vendor vendor,
                               int32_t device_count);

#endif
