/* Gives meaning to the records of one process's file. */
#ifndef DC_REPORT_RECORD_H
#define DC_REPORT_RECORD_H

#include "src/command/report/fields.h"
#include "src/command/report/stored.h"

#define DC_PARSED_ORDINAL_MAX 65535

/* What the records say of one GPU runtime. */
typedef struct {
    uint32_t type;
    bool has_witness_record, has_gpus_record, has_work_record, has_contexts_record;
    bool is_watched, is_watched_wholly, has_watch_ended;
    DC_LIST(dc_job_device) devices; /* by ordinal */
    dc_numbers used, launches, memory, contexts;
    int64_t home, on_node;
    const char *witness, *why_unwatched;
} dc_parsed_runtime;

typedef struct {
    dc_finding call;
    int64_t site, index;
    bool is_others;
} dc_parsed_finding;

/* A file as far as it has been read. Start with {job} and the rest zero. */
typedef struct {
    dc_stored_job *job;
    dc_fields fields; /* of the record in hand */
    dc_job_process process;
    dc_stored_process details;
    dc_job_file file;
    size_t taken;  /* how many records */
    dc_table seen; /* the things whose last record has been read; for a stack, its text */

    int64_t interface_version;
    const char *scope, *trace;
    const char **stated_gaps;
    json_t *regions, *entered_regions;
    bool has_entered_region, has_occasions;
    dc_numbers types, used;
    DC_LIST(dc_parsed_runtime) runtimes;
    DC_LIST(dc_stored_instance) instances;
    DC_LIST(dc_parsed_finding) findings;
} dc_parsed;

/* From a file's first record. False, with fields.bad_key set, if that is wrong. */
bool dc_parsed_open(dc_parsed *parsed, const char *file, const json_t *record);

/* Takes the other records from the last to the first, because the last about a thing stands. */
bool dc_parsed_take(dc_parsed *parsed, const json_t *record);

/* Adds the process and its findings to the job, and frees the rest. */
void dc_parsed_close(dc_parsed *parsed);

/* For the files that implement those. */
dc_parsed_runtime *dc_parsed_runtime_of(dc_parsed *parsed, uint32_t type);
void dc_parsed_take_witness(dc_parsed *parsed);
void dc_parsed_take_gpus(dc_parsed *parsed);
void dc_parsed_take_work(dc_parsed *parsed);
void dc_parsed_take_contexts(dc_parsed *parsed);
void dc_parsed_judge_trace(dc_parsed *parsed);
void dc_parsed_gather_devices(dc_parsed *parsed);
const char **dc_parsed_stack(dc_parsed *parsed, int64_t site);

#endif
