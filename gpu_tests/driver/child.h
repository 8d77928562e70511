/* Runs one program to its end and keeps what it printed. */
#ifndef GPU_TESTS_CHILD_H
#define GPU_TESTS_CHILD_H

#include "src/command/verdict/json.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    int status;      /* as a shell gives it */
    json_t *records; /* each line of standard output that is JSON */
    json_t *errors;  /* the lines of standard error */
} child;

/* A variable is "NAME=VALUE", or "NAME" to unset it. Both lists end with NULL; `variables` may be
 * NULL. A program that hangs is ended after some minutes. */
child child_run(const char *const *variables, const char *const *words);

/* With that Kokkos tool, or with "" none. */
child child_run_with_tool(const char *tool, const char *const *words);

void child_free(child *ended);

/* Whether `record` is of that kind, and the first that is, or NULL. */
bool record_is(const json_t *record, const char *kind);
json_t *child_record(const child *ended, const char *kind);

/* "" and 0 for what is missing. */
const char *text_at(const json_t *record, const char *key);
json_int_t number_at(const json_t *record, const char *key);
const char *text_in(const json_t *record, const char *key, json_int_t index);

#endif
