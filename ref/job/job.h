/* A whole job: its launches and nodes, whether all of it was seen, and which rules were checked.
 * All pure. Time grows as n log n with the processes. */
#ifndef DC_JOB_JOB_H
#define DC_JOB_JOB_H

#include "ref/job/node.h"
#include "ref/verdict/verdict.h"

/* The caller's memory. `take` returns zeroed room that lasts as long as the job, and never NULL. */
typedef struct {
    void *(*take)(void *context, size_t count, size_t size);
    void *context;
} dc_job_storage;

/* One start of a program by a launcher. */
typedef struct {
    dc_job_process **members; /* in order of rank; a rank that ran several programs repeats */
    size_t member_count;
    int64_t size;         /* as the launcher gave it, or DC_NONE */
    int64_t missing;      /* ranks that left no record */
    bool is_seen_in_part; /* by design, so that missing ranks are no loss */
} dc_job_launch;

/* Nodes that are used alike. Names, ranks and counts do not keep nodes apart. */
typedef struct {
    const dc_job_node *first;
    size_t count;
} dc_job_layout;

/* A region in which the default instance is forbidden. */
typedef struct {
    const char *pattern;
    bool was_entered; /* by any process */
} dc_job_region;

typedef struct {
    dc_job_process *processes;
    size_t process_count;
    const dc_job_region *regions;
    size_t region_count;
    bool is_snapshot; /* nodes were looked at from outside, so no process means an idle node */

    /* Set by judging. Forked processes are in no launch and on no node. */
    dc_job_launch *launches;
    size_t launch_count;
    dc_job_node *nodes; /* in the order of their first processes */
    size_t node_count;
    dc_job_layout *layouts; /* the gravest first */
    size_t layout_count;
} dc_job;

/* The three steps below, with every node judged before the last. */
void dc_job_judge(dc_job *job, const dc_leniency *leniency, const dc_job_storage *storage,
                  const dc_job_sink *sink);

void dc_job_build_launches(dc_job *job, const dc_job_storage *storage);
void dc_job_build_nodes(dc_job *job, const dc_job_storage *storage);
void dc_job_build_layouts(dc_job *job, const dc_job_storage *storage);

/* The ranks from `first` to `last` left no record. */
typedef struct {
    int64_t first, last;
    size_t next_member;
} dc_job_rank_gap;

/* Start with {.last = DC_NONE}. Where the launcher gives no size, only the gaps below the highest
 * rank can be told. False when there are no more. */
bool dc_job_next_missing(const dc_job_launch *launch, dc_job_rank_gap *gap);

/* Why a rule could not have fired for a process. */
dc_gap dc_job_gap(const dc_job_process *process, dc_rule rule);

typedef struct {
    dc_coverage coverage;
    dc_gap gap;     /* the commonest of those that give that coverage */
    bool is_listed; /* among the unchecked rules of a report */
} dc_job_rule_state;

/* `has_fired` says that the rule has a finding, which proves that it had an occasion. */
dc_job_rule_state dc_job_rule_state_of(const dc_job *job, const dc_leniency *leniency, dc_rule rule,
                                       bool has_fired);

/* The first forbidden region that no process entered, or NULL. */
const dc_job_region *dc_job_region_not_entered(const dc_job *job);

/* What `--require witness` holds against a process. */
dc_gap dc_job_witness_gap(const dc_job_process *process);

/* Whether every rank of every launch has done its first work on a GPU, or has ended. */
bool dc_job_is_placed(const dc_job *job);

#endif
