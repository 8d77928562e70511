/* One rank's settings, followed through the masks and Kokkos to a GPU. All pure; a placement
 * borrows the process's strings. */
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
    bool own_gpus;      /* the scheduler may have numbered this rank's GPUs afresh */
} dc_placement;

/* With the ranks read, mistyped names noted, and nothing chosen yet. */
dc_placement dc_place_begin(dc_release release, const dc_process *process);

/* Applies the masks, and adds their reasons. */
void dc_place_masks(dc_placement *placement, const dc_process *process, const dc_node_gpus *node,
                    dc_visible *out);

/* For a node whose GPUs are of several models and were numbered by PCI address. */
void dc_place_doubt_order(dc_placement *placement, const dc_process *process);

/* A prediction for a node whose GPUs are known. */
dc_placement dc_place_predicted(dc_release release, const dc_process *process,
                                const dc_node_gpus *node);

/* For a rank that has run, and whose runtime showed it `device_count` GPUs, or DC_NONE if that is
 * not known: then the settings are still judged, but the ordinal stays DC_NONE. `on` is not told.
 */
dc_placement dc_place_observed(dc_release release, const dc_process *process, dc_vendor vendor,
                               int32_t device_count);

/* The same for a program that chooses for itself: only the masks are judged. */
dc_placement dc_place_without_kokkos(const dc_process *process, dc_vendor vendor,
                                     int32_t device_count);

/* The first reason of that kind, or NULL. */
const dc_reason *dc_place_reason(const dc_placement *placement, dc_why why);

/* Whether Kokkos chose by rank among several devices, and missed the launcher's variable. */
bool dc_place_misses_rank(const dc_placement *placement);

/* Where it went by another launcher's variable, with another value: that reason. Otherwise NULL. */
const dc_reason *dc_place_stale_rank(const dc_placement *placement);

/* N if the arguments hold "-k on g N", 1 for "-k on" without a count, and otherwise DC_NONE. Such a
 * program takes its local rank modulo N as its ordinal, whatever Kokkos's settings say. */
int32_t dc_place_own_choice(const dc_process *process);

#endif
