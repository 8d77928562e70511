/* A job as its run directory tells of it (docs/run-directory.md). A number that was not recorded
 * is DC_NONE. Texts belong to the job, which keeps each once, so equal texts are equal pointers.
 * All of src/command/report is for one thread, and allocates as Jansson does, which must stop the
 * program rather than fail. */
#ifndef DC_REPORT_JOB_H
#define DC_REPORT_JOB_H

#include <stdlib.h>

#include "ref/launcher.h"
#include "ref/release.h"
#include "ref/rules.h"
#include "src/command/report/merger.h"
#include "src/command/verdict/json.h"

typedef struct {
    const char *uuid, *pci, *name;
    const char *cpus, *package_cpus; /* those next to it and on its socket; NULL if unknown */
} dc_job_gpu;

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
extern const char *const dc_mark_names[DC_MARK_COUNT];

/* A GPU as one process had it. */
typedef struct {
    dc_job_gpu gpu;
    bool is_used, has_context;
    unsigned marks; /* set by judging */
    uint32_t site;  /* its index among the node's GPUs */
} dc_seen_gpu;

typedef struct {
    int64_t type, instance, device, ordinal, stream, kernels, fences;
} dc_job_instance;

typedef struct {
    int64_t events, kernels, fences, witnessed, launches, outside;
} dc_job_totals;

typedef struct {
    const char *file, *host;
    int64_t pid;
    dc_release release;
    const char *version; /* as Kokkos sent it, or NULL */
    const char *witness, *why_no_witness;
    bool is_virtual, is_forked, forbids_default, entered_region, has_end, is_damaged;
    const char *forbidden_region;
    dc_job_totals totals;
    dc_numbers types, used;
    DC_LIST(dc_job_instance) instances;

    bool has_placement, has_lost_flags;
    const char *launch; /* the launcher's name for this start of a program, or NULL */
    int64_t rank, size, local_rank;
    int64_t started, ended; /* microseconds, by its node's clock */
    const char *cpus;
    dc_texts variables, flags; /* NAME=VALUE and words, each list closed by a NULL */
    uint32_t gpu_type;
    int64_t node_gpus;
    const char *why_no_gpus;
    DC_LIST(dc_seen_gpu) gpus; /* by ordinal */

    /* Set by judging. */
    size_t turn; /* how many processes had this rank of this launch before it */
    unsigned marks;
} dc_job_process;

typedef struct {
    dc_job_gpu gpu;
    unsigned marks;
} dc_job_site;

typedef struct {
    const char *host;
    dc_numbers processes; /* in order of launch and rank; no forked ones */
    DC_LIST(dc_job_site) gpus;
    size_t hidden_gpus; /* those that masks keep from every rank */
    size_t idle_gpus;   /* with the hidden ones */
    unsigned marks;
    size_t layout;
} dc_job_node;

/* Nodes that are used alike. */
typedef struct {
    const dc_job_node *first;
    size_t count;
} dc_layout;

typedef struct {
    const char *name; /* DEVCHECK_JOB, or NULL */
    size_t files;     /* how many there were, readable or not */
    DC_LIST(dc_job_process) processes;
    DC_LIST(dc_job_node) nodes;
    DC_LIST(dc_layout) layouts; /* the gravest first */
    dc_merger findings, limits; /* the `finding` and `unchecked` records */
    json_t *problems;           /* why the run is incomplete: {"file", "message"} */
    json_t *texts;
} dc_stored_job;

dc_stored_job dc_job_new(void);
void dc_job_free(dc_stored_job *job);

/* The job's own copy of `text`, or NULL for NULL. */
const char *dc_job_keep(dc_stored_job *job, const char *text);

/* Notes that part of the run is lost. `file` may be NULL. */
DC_PRINTF(3) void dc_job_problem(dc_stored_job *job, const char *file, const char *format, ...);

/* Its settings, as the reference takes them. */
dc_process dc_settings_of(const dc_job_process *process);

#endif
