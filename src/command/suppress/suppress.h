/* --suppressions and --write-suppressions. For one thread. */
#ifndef DC_COMMAND_SUPPRESS_H
#define DC_COMMAND_SUPPRESS_H

#include <jansson.h>
#include <stdbool.h>

#include "ref/verdict/verdict.h"
#include "src/command/job/merged.h"

typedef struct {
    const char *path;
    char *text;
    size_t entries_end; /* how many entries it and the files before it have */
} dc_suppression_file;

/* Start with {0}. */
typedef struct {
    DC_LIST(dc_suppression_file) files;
    DC_LIST(dc_suppression) entries;
} dc_suppressions;

/* Adds a file's entries, and borrows `path`. False after a message that names the bad line. */
bool dc_suppressions_load(dc_suppressions *known, const char *path);
void dc_suppressions_free(dc_suppressions *known);

/* The loaded file that `path` leads to, or NULL. */
const dc_suppression_file *dc_suppressions_file_at(const dc_suppressions *known, const char *path);

/* Sets each finding's `subject`, which says whether it is suppressed. Name the stacks first. */
void dc_suppressions_apply(dc_suppressions *known, dc_merged *findings,
                           const dc_leniency *leniency);

/* The rest are for after that. */

/* Tells a finding of the report which entry took it, or why the one that matched did not. */
void dc_suppressions_explain(const dc_suppressions *known, const dc_merged_finding *entry,
                             json_t *finding);

/* A new list of the entries that matched nothing. */
json_t *dc_suppressions_list_unused(const dc_suppressions *known);

/* Writes entries for the errors and warnings, and for all that was suppressed. If `path` is one of
 * the files that were loaded, its text stays and only what is new is added. False after a
 * message. */
bool dc_suppressions_write(const dc_suppressions *known, const dc_merged *findings,
                           const dc_leniency *leniency, const char *path);

#endif
