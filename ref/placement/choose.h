/* The choice of a GPU that `devcheck bind` and the guard make for one rank, and that `devcheck
 * assign` predicts. Pure. */
#ifndef DC_PLACEMENT_CHOOSE_H
#define DC_PLACEMENT_CHOOSE_H

#include "ref/launcher.h"
#include "ref/placement/cpus.h"
#include "ref/reason.h"

typedef enum {
    DC_POLICY_GUARD,
    DC_POLICY_NEAREST,
    DC_POLICY_KOKKOS
} dc_policy;

/* A GPU that the rank sees, and the claims that other processes have made on it. */
typedef struct {
    dc_distance distance;
    uint32_t running;   /* by ranks of this launch that still run */
    uint32_t ended;     /* by those that have ended, or that cannot be seen from here */
    uint32_t foreign;   /* by running processes of other launches */
    uint32_t same_rank; /* by running processes with this rank's own number */
} dc_choice_gpu;

typedef struct {
    dc_policy policy; /* guard or nearest */
    dc_ranks ranks;
    bool is_alone;             /* see dc_launcher_is_alone() */
    bool oversubscribe;        /* as if GPU_NOCONSTRAIN were 1 */
    bool masks_differ;         /* see dc_scope_of() */
    bool compares_later;       /* the ranks will compare their GPUs, so no count refuses one */
    const dc_choice_gpu *gpus; /* by ordinal */
    uint32_t count;            /* from 1 to DC_NODE_GPUS_MAX */
} dc_choice;

/* The ordinal, or DC_NONE if the rank must stop. Adds the reasons, among them DC_WHY_SHARED if the
 * choice is known to share a GPU and nobody has allowed that. */
int32_t dc_choose_ordinal(const dc_choice *choice, const dc_process *process, dc_reasons *reasons);

/* For a process whose MPI_COMM_WORLD has one rank. */
typedef enum {
    DC_SINGLETON_ALONE,   /* its launcher agrees */
    DC_SINGLETON_FARMED,  /* it is one of several that may be meant to run apart: go by the launcher
                           */
    DC_SINGLETON_MISMATCH /* the launcher meant several to form one job, and they share the GPUs */
} dc_singleton;

dc_singleton dc_choose_as_singleton(const dc_process *process, uint32_t visible, bool masks_differ,
                                    bool may_share);

#endif
