/* --suppressions and --write-suppressions, on a report's JSON document. For one thread. */
#ifndef DC_COMMAND_SUPPRESS_H
#define DC_COMMAND_SUPPRESS_H

#include <jansson.h>
#include <stdbool.h>

#include "ref/suppress/suppress.h"

typedef struct {
    const char *path;
    char *text;
    size_t entries_end; /* how many entries it and the files before it have */
} dc_suppression_file;

/* Start with {0}. */
typedef struct {
    dc_suppression_file *files;
    size_t file_count;
    dc_suppression *entries;
    size_t entry_count, capacity;
} dc_suppressions;

/* Adds a file's entries, and borrows `path`. False after a message that names the bad line. */
bool dc_suppressions_load(dc_suppressions *known, const char *path);
void dc_suppressions_free(dc_suppressions *known);

/* The loaded file that `path` leads to, or NULL. */
const dc_suppression_file *dc_suppressions_file_at(const dc_suppressions *known, const char *path);

/* Moves what the entries match from "findings" and "advice" to "suppressed", and lists those that
 * matched nothing under "unused_suppressions". The stacks must have their names. */
void dc_suppressions_apply(dc_suppressions *known, json_t *document);

/* After that, writes entries for all the findings, suppressed or not. If `path` is one of the files
 * that were loaded, its text stays and only what is new is added. False after a message. */
bool dc_suppressions_write(const dc_suppressions *known, const json_t *document, const char *path);

/* A finding as an entry sees it. Its strings are borrowed; free `stack`. */
dc_suppress_finding dc_suppressions_subject(const json_t *finding);

#endif
