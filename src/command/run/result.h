/* What only `run` knows of a job: how the command ended, and which records it should have left.
 * This is the run directory's run.json. */
#ifndef DC_RUN_RESULT_H
#define DC_RUN_RESULT_H

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    const char *job, *directory; /* borrowed */
    json_t *document;
    int notices; /* a descriptor to watch for dc_run_result_take_notices(), or -1 */
    int stored;  /* run.json as it was stored at the start, held open to tell if it is removed */
} dc_run_result;

/* For a job that is about to start. Keys may be added to the document before it is stored. */
dc_run_result dc_run_result_new(const char *job, const char *directory, const char *program);

/* False after a message. */
bool dc_run_result_store(dc_run_result *result);

void dc_run_result_take_notices(dc_run_result *result);

/* Completes and stores it. `status` is the command's, as wait() gives it. */
void dc_run_result_finish(dc_run_result *result, int status);

/* Stores one more key after that. */
void dc_run_result_add(dc_run_result *result, const char *key, json_t *value);

void dc_run_result_free(dc_run_result *result);

#endif
