/* A process's place in its job, from any launcher's variables. All pure. */
#ifndef DC_LAUNCHER_H
#define DC_LAUNCHER_H

#include "process.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *name;
    uint32_t kokkos_order; /* Kokkos's Nth choice of a local rank, from 1; 0 if it never reads it */
    uint32_t kokkos_adopted; /* and the Nth that it learnt; see dc_series.rank_variables */
    const char *local_rank, *local_size, *world_rank, *world_size; /* variables; "" for none */
} dc_launcher;

/* Innermost first: mpirun's ranks inherit the variables of the batch shell that it ran in. */
#define DC_LAUNCHER_COUNT 8
extern const dc_launcher dc_launchers[DC_LAUNCHER_COUNT];

typedef struct {
    const dc_launcher *launcher;                            /* NULL outside a job */
    int32_t local_rank, local_size, world_rank, world_size; /* each may be DC_NONE */
    const char *source;   /* the entry that gave the local rank, or NULL */
    const char *conflict; /* another launcher's entry with another local rank, or NULL */
} dc_ranks;

/* All four numbers come from one launcher: the first with a local rank, or else the first with a
 * world rank. A value that is no whole number from 0 up counts as unset. */
dc_ranks dc_launcher_ranks(const dc_process *process);

#ifdef __cplusplus
}
#endif
#endif
