/* The variables that bear on placement, from a process or from a file. For one thread. */
#ifndef DC_ENVIRONMENT_H
#define DC_ENVIRONMENT_H

#include <stdbool.h>
#include <stddef.h>

#include "ref/process.h"

#define DC_ENVIRONMENT_MAX 1024

/* Start from {0}. It owns its entries, which end with NULL as dc_process wants them. */
typedef struct {
    size_t count;
    char *entries[DC_ENVIRONMENT_MAX + 1];
} dc_environment;

/* Copies "NAME=VALUE" in if it bears on placement, in place of any earlier value. False if there is
 * no room. */
bool dc_environment_put(dc_environment *environment, const char *entry);
bool dc_environment_put_all(dc_environment *environment, char *const *entries);
void dc_environment_unset(dc_environment *environment, const char *name);
void dc_environment_free(dc_environment *environment);

#define DC_UNREAD_MAX 16

typedef struct {
    size_t number; /* from 1 */
    char start[80];
    const char *why;
} dc_unread_line;

typedef struct {
    size_t variables; /* how many were read, kept or not */
    size_t unread_count, named_count;
    dc_unread_line named[DC_UNREAD_MAX]; /* some of the lines that were passed over */
    dc_unread_line fatal; /* an unread line that bears on placement; number 0 if there is none */
} dc_reading;

/* Reads what `env`, `env -0`, `export -p` or `set` prints, or the assignments of a script. Nothing
 * is run or expanded. `text` has a NUL after its `size` bytes. */
dc_reading dc_environment_parse(const char *text, size_t size, dc_environment *out);

/* The same from a file, naming each line that it cannot read. False if one of them matters, or the
 * file is no environment. */
bool dc_environment_load(const char *path, dc_environment *out);

#endif
