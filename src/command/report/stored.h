/* A job as its run directories tell of it (docs/run-directory.md). A number that was not recorded
 * is DC_NONE. All that it points to is its own. All of src/command/report is for one thread. */
#ifndef DC_REPORT_STORED_H
#define DC_REPORT_STORED_H

#include "ref/check.h"
#include "ref/job/complete.h"
#include "src/command/job/merged.h"
#include "src/command/verdict/json.h"

typedef struct {
    int64_t type, instance, device, ordinal, stream, kernels, fences;
} dc_stored_instance;

typedef struct {
    int64_t events, kernels, fences, witnessed, launches, outside;
} dc_stored_totals;

/* What a report shows of a process, beyond what is judged. */
typedef struct {
    const char *file, *program;
    const char *test, *ctest; /* its name; as JSON, the record that tells it apart under CTest */
    const char *version;      /* of Kokkos, as that sent it, or NULL */
    const char *witness, *why_no_witness, *why_no_gpus;
    bool is_virtual, is_simulated, is_damaged;
    bool has_gpus_by_id;   /* no launch was witnessed, so the ids name its GPUs */
    int32_t stated_device; /* the one that its ids name, if there is just one */
    dc_stored_totals totals;
    const dc_stored_instance *instances;
    size_t instance_count;
} dc_stored_process;

/* One run directory. */
typedef struct {
    const char *directory;
    const char *name;    /* DEVCHECK_JOB, or NULL */
    const char *program; /* the command's first word */
    const char *scheduler_job, *simulated;
    size_t first_process, tests;
    dc_job_run facts;
    unsigned losses;        /* as judged from those */
    dc_ranks own_ranks;     /* those that `run` itself was started with */
    const char *own_launch; /* likewise */
    json_t *outsiders;      /* for each UUID that `run` looked at, the processes that held it */
} dc_stored_run;

typedef struct {
    DC_LIST(dc_job_process) processes;
    DC_LIST(dc_stored_process) details; /* one for each of those */
    DC_LIST(dc_stored_run) runs;
    DC_LIST(dc_job_region) regions;
    dc_texts witnesses; /* the first few names, each once */
    size_t files;       /* how many there were, readable or not */
    int64_t empty_runs, traces_judged, traces_not_whole;
    bool is_running;
    dc_check *check;        /* for traces */
    bool names_directories; /* in losses, as there are several */
    dc_merged findings;
    json_t *losses;        /* why the job is incomplete: {"file", "message"} */
    json_t *missing_calls; /* that the simulated node lacks */
    json_t *test_names;    /* that the runs stored; see dc_test_names */
    json_t *snapshots;     /* what `ps` saw of each node */
    dc_table texts, gpus, cpus, surroundings, scopes, region_indices;
    dc_table inputs;       /* the paths, and the processes of snapshots, that have been read */
    json_t *last_gpu_list; /* with its devices, since the ranks of a node often have the same */
    DC_LIST(dc_job_device) last_devices;
    dc_pool pool;
} dc_stored_job;

dc_stored_job dc_stored_new(void);
void dc_stored_free(dc_stored_job *job);

/* The job's own copy, so that equal things are equal pointers. NULL gives NULL. */
const char *dc_stored_text(dc_stored_job *job, const char *text);
const char *dc_stored_json(dc_stored_job *job, const json_t *value);

/* From a list such as "0-7". NULL if that is NULL, empty or no list. */
const dc_cpus *dc_stored_cpus(dc_stored_job *job, const char *list);
const dc_surroundings *dc_stored_surroundings(dc_stored_job *job, const char *beside,
                                              const char *package);

/* Starts a run, to which the files that are read next belong. */
dc_stored_run *dc_stored_add_run(dc_stored_job *job, const char *directory);
dc_stored_run *dc_stored_current_run(const dc_stored_job *job);

/* Notes that part of the job is lost. `file`, of the current run, may be NULL. */
DC_PRINTF(3) void dc_stored_loss(dc_stored_job *job, const char *file, const char *format, ...);

const dc_stored_process *dc_stored_details(const dc_stored_job *job, const dc_job_process *process);

/* The kernels that ran on one of the process's devices, or with NULL on any. DC_NONE if they were
 * not counted. */
int64_t dc_stored_kernels(const dc_stored_process *details, const dc_job_process *process,
                          const dc_job_device *device);

#endif
