/* Reads a process's file into a job. What is wrong with it becomes a loss of the job, and
 * whatever else it holds is still used. */
#ifndef DC_REPORT_FILE_H
#define DC_REPORT_FILE_H

#include "src/command/report/line_cache.h"
#include "src/command/report/stored.h"

/* Into the current run. The bytes have a NUL after them. `cache` may be NULL. A file that names
 * another job than the run, or than its first file, is left out. */
void dc_stored_file_read(dc_stored_job *job, dc_line_cache *cache, const char *name,
                         const char *bytes, size_t size);

/* The same from a list of records. */
void dc_stored_file_read_records(dc_stored_job *job, const char *name, const json_t *list);

/* The bytes of a regular file and a NUL, for the caller to free. NULL, with *why set, for a file
 * that is unreadable, too large or of another kind; it never waits for a pipe. */
char *dc_stored_file_load(int directory, const char *name, size_t *size, const char **why);

/* Of the byte at `at`, from 1. */
size_t dc_stored_file_line_number(const char *bytes, const char *at);

#endif
