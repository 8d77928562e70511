/* A process's place in its job, from any launcher's variables. A new launcher is a row in
 * placement/launcher_table.c. All pure. */
#ifndef DC_LAUNCHER_H
#define DC_LAUNCHER_H

#include "process.h"
#include "release.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a user may have to change about a launch. */
typedef enum {
    DC_REMEDY_OWN_GPU,    /* give each rank a GPU of its own */
    DC_REMEDY_MORE_RANKS, /* start a rank for each GPU */
    DC_REMEDY_OWN_CPUS,   /* give each rank cores of its own */
    DC_REMEDY_NEAR_GPU,   /* put a rank's CPUs and its GPU together */
    DC_REMEDY_LIMIT
} dc_remedy;

/* A column that names a variable holds "" or NULL where the launcher has none. */
typedef struct {
    const char *name;
    uint32_t kokkos_order; /* Kokkos's Nth choice of a local rank, from 1; 0 if it never reads it */
    uint32_t kokkos_adopted; /* from 1.0.0, for dc_series.rank_variables; see `kokkos_reads` */
    const char *local_rank, *local_size, *world_rank, *world_size;
    dc_trait kokkos_reads; /* which releases read `local_rank` */
    uint32_t depth;     /* a deeper launcher runs inside the other, whose variables it passes on */
    const char *marker; /* must be set too, where others use the same variables */
    uint32_t imitated_by; /* a bit for each row that may set these variables for its own ranks */
    bool masks_each_rank; /* it can give each rank another GPU mask */
    bool is_without_mpi;  /* its ranks are not meant to form one MPI job */
    const char *launch_name[2]; /* together they name one start of a program, on every node */
    const char *remedies[DC_REMEDY_LIMIT]; /* NULL for the general one */
    const char *scheduler_job;             /* the id of the batch job that it usually runs in */
} dc_launcher;

/* The rows of the table. The values are fixed. */
enum {
    DC_LAUNCHER_OPENMPI = 0,
    DC_LAUNCHER_MVAPICH = 1,
    DC_LAUNCHER_MPICH = 2,
    DC_LAUNCHER_PALS = 3,
    DC_LAUNCHER_PMI = 4,
    DC_LAUNCHER_FLUX = 5,
    DC_LAUNCHER_JSRUN = 6,
    DC_LAUNCHER_SLURM = 7,
    DC_LAUNCHER_TORCHRUN = 8,
    DC_LAUNCHER_INTEL_MPI = 9,
    DC_LAUNCHER_MPT = 10,
    DC_LAUNCHER_PYTORCH = 11,
    DC_LAUNCHER_LIMIT /* grows from release to release */
};
#define DC_LAUNCHER_COUNT 8 /* how many 1.0.0 had */

extern const dc_launcher dc_launchers[DC_LAUNCHER_LIMIT];

typedef struct {
    const dc_launcher *launcher;                            /* NULL outside a job */
    int32_t local_rank, local_size, world_rank, world_size; /* each may be DC_NONE */
    const char *source;   /* the entry that gave the local rank, or NULL */
    const char *conflict; /* another launcher's entry with another local rank, or NULL */
} dc_ranks;

/* The numbers of the launcher that started this rank: the deepest with a local rank, unless an
 * outer one set those variables; or else the deepest with a world rank. A value that is no whole
 * number from 0 up counts as unset. */
dc_ranks dc_launcher_ranks(const dc_process *process);

/* Whether no launcher has numbered this process among others of its node. */
bool dc_launcher_is_alone(const dc_process *process);

/* The id of the process's batch job, from the outermost scheduler that gives one; or NULL. */
const char *dc_launcher_scheduler_job(const dc_process *process);

/* The entry that says that Slurm shows this task GPUs of its own, or NULL. */
const char *dc_launcher_gpu_binding(const dc_process *process);

/* A sentence that works under the launcher, which may be NULL. */
const char *dc_launcher_remedy(const dc_launcher *launcher, dc_remedy remedy);

#ifdef __cplusplus
}
#endif
#endif
