/* Reads what runs and `ps` left into a job. */
#ifndef DC_REPORT_READ_H
#define DC_REPORT_READ_H

#include "src/command/report/stored.h"

#define DC_READ_RESULT_FILE "run.json"

/* Adds a run directory to the job. `result` stands for its run.json, unless it is NULL. False,
 * after a message, if the directory cannot be listed or holds only files of other kinds; with a
 * `result`, the first of those is also a loss of the job. */
bool dc_read_run(dc_stored_job *job, const char *directory, const json_t *result);

/* Adds what `ps` saw on a node: a document with the key "snapshot" (docs/ps.md). */
void dc_read_snapshot(dc_stored_job *job, const json_t *document);

/* Adds a trace that has no run directory around it. False after a message. */
bool dc_read_trace(dc_stored_job *job, const char *path);

/* Adds a run directory, a *.trace, or a file with one or more documents of `ps`. False after a
 * message. */
bool dc_read_path(dc_stored_job *job, const char *path);

/* For those: takes in the current run's run.json. */
void dc_read_result(dc_stored_job *job, int directory, const json_t *result);

#endif
