/* A process of a job, as the judges take it: read from a run directory, seen on a node, or
 * predicted. Everything is borrowed. A number that is not known is DC_NONE, and a text is NULL. */
#ifndef DC_JOB_PROCESS_H
#define DC_JOB_PROCESS_H

#include "ref/placement/cpus.h"
#include "ref/placement/place.h"
#include "ref/verdict/evidence.h"

/* What stands out about a GPU, a process or a node; the gravest first. */
enum {
    DC_MARK_SHARED = 1,
    DC_MARK_MISPLACED = 2,
    DC_MARK_INCOMPLETE = 4,
    DC_MARK_FAR = 8,
    DC_MARK_STRAY = 16,
    DC_MARK_IDLE = 32,
};
#define DC_MARK_COUNT 6

/* A process of some other job that holds a GPU. */
typedef struct {
    int64_t pid;
    const char *name;
} dc_job_outsider;

/* A physical GPU, or a partition of one. Many processes may point to one of these. */
typedef struct {
    const char *uuid, *pci; /* each may be empty, but not NULL */
    const char *name;
    const dc_surroundings *around;
    const char *cpu_list; /* around->beside, as it is written */
    bool is_partition;    /* others may have its address, and on AMD its UUID too */
    bool has_mps;         /* its clients run through NVIDIA's Multi-Process Service */
    bool has_outsiders_listed;
    const dc_job_outsider *outsider; /* the first, if any */
} dc_job_gpu;

/* A GPU as one process sees it. */
typedef struct {
    const dc_job_gpu *gpu;
    int64_t kernels; /* launched on it */
    int32_t ordinal;
    int32_t number; /* on the node, before masks */
    uint8_t type;   /* the runtime's backend code */
    bool is_used, has_context;
    bool has_default_work; /* Kokkos's default instance ran here */
    bool has_own_instance; /* the program put an instance of its own here */

    /* Set by judging. */
    uint8_t marks;
    bool has_far_cpus;
    int32_t node_gpu; /* its index among the node's GPUs; DC_NONE if the process used none at all */
    int32_t nearest;  /* likewise, of the GPU nearest to the process, if this one is far */
} dc_job_device;

typedef struct dc_job_process {
    const char *host, *machine; /* containers on one machine may each have a host name */
    int64_t pid;
    uint32_t run;     /* a launch lies within one run */
    uint32_t scope;   /* processes of different runs, tests or users' jobs are not compared */
    bool is_test;     /* it is one of several that a test runner started */
    bool is_snapshot; /* it was looked at from outside, while it ran */
    bool is_forked;   /* a child of a checked process; it has no placement of its own */

    const dc_launcher *launcher;
    const char *launch_name; /* the launcher's name for this start of a program */
    const char *starter;     /* names the launcher's process on its host */
    const char *task; /* names the process that that started as this rank, which may be a script */
    int64_t rank, size, local_rank;
    bool is_one_task; /* it has the rank of the shell around `run`, whose peers are elsewhere */
    int64_t started, ended; /* in microseconds, by its node's clock */

    dc_evidence evidence;
    const char *const *stated_gaps; /* NULL, or for each rule any limit that the checker met */
    bool has_placement, has_lost_flags;
    bool tells_contexts;  /* its runtime can list them */
    bool has_contexts;    /* the devices' has_context can be believed */
    bool has_unseen_work; /* its witness ended early, so a device with a context may be in use */
    dc_release release;
    dc_vendor vendor;
    dc_process settings;
    const dc_placement *predicted; /* NULL for a process that really ran */
    const dc_cpus *cpus;
    const char *cpu_list; /* the same, as it is written */
    uint32_t threads;     /* that its settings ask for, or 1 */
    dc_job_device *devices;
    size_t device_count;
    int32_t home;         /* the current ordinal once Kokkos had started */
    int32_t gpus_on_node; /* that it could open without its masks */

    /* Set by dc_job_build_launches(). */
    uint32_t cohort;  /* processes that a launcher started together have the same */
    bool lacks_peers; /* some ranks of its launch left no record */

    struct dc_job_node *node; /* set by dc_job_build_nodes() */

    /* Set by judging, but for DC_MARK_INCOMPLETE. */
    int64_t cohort_started, cohort_ended; /* on its node */
    const struct dc_job_process *period;  /* the first of those that were on its node with it */
    bool has_selection, has_allocation;
    unsigned marks;
} dc_job_process;

/* Like strcmp(), with NULL first. */
int dc_job_compare_texts(const char *a, const char *b);
int dc_job_compare_cpus(const dc_cpus *a, const dc_cpus *b);
#define DC_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* The first device that it used, or NULL. */
const dc_job_device *dc_job_first_used(const dc_job_process *process);

/* Whether its ranks are just those that the shell around `run` had, and passed down. `launch` is
 * that shell's name for its launch, or NULL. */
bool dc_job_has_inherited_ranks(const dc_job_process *process, const dc_ranks *of_shell,
                                const char *launch);

/* What its settings select, and why. */
dc_placement dc_job_placement(const dc_job_process *process);

#endif
