/* Reads the processes' files into a job. What is wrong with one becomes a problem of the job, and
 * whatever else it holds is still used. */
#ifndef DC_REPORT_READ_H
#define DC_REPORT_READ_H

#include "src/command/report/job.h"

/* Reads every *.jsonl in `directory`, leaving out those of another job than job->name, or if that
 * is NULL than the first file names. False, after a message, if the directory cannot be listed. */
bool dc_read_directory(dc_stored_job *job, const char *directory);

/* Of a directory that has been read and has no result: false, after a message, if it holds only
 * files of other kinds. An empty one may have been made for a job that left nothing. */
bool dc_may_be_run(const dc_stored_job *job, const char *directory);

/* Reads one file whose bytes are at hand, with a NUL after them. */
void dc_read_bytes(dc_stored_job *job, const char *file, const char *bytes, size_t size);

/* The bytes of a regular file, and a NUL, until the next call. NULL, with *why set, for a file that
 * is unreadable, too large or of another kind; it never waits for a pipe. */
const char *dc_read_file(int directory, const char *name, size_t *size, const char **why);

#endif
