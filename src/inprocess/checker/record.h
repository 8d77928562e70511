/* Writes the JSON lines of a process's file in the run directory, with libc alone and no heap.
 * After a failure, which is reported once, nothing more is written, so the file lacks its end and
 * reads as incomplete. Calls on one file must not overlap. */
#ifndef DC_RECORD_H
#define DC_RECORD_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    bool usable;
    bool needs_comma;
    size_t length;
    char path[PATH_MAX];
    char pending[16384];
} dc_record_file;

/* Makes a new file in `directory`, and the directory if need be. */
void dc_record_create(dc_record_file *file, const char *directory, const char *host);

/* {"record":kind, ... } and a line break. */
void dc_record_begin(dc_record_file *file, const char *kind);
void dc_record_end(dc_record_file *file);

/* A member; or, with a NULL key, an element of an array. */
void dc_record_text(dc_record_file *file, const char *key, const char *text); /* NULL is null */
void dc_record_count(dc_record_file *file, const char *key, uint64_t count);
void dc_record_maybe(dc_record_file *file, const char *key, int64_t number); /* negative is null */
void dc_record_flag(dc_record_file *file, const char *key, bool flag);
void dc_record_open(dc_record_file *file, const char *key, char bracket); /* '[' or '{' */
void dc_record_close(dc_record_file *file, char bracket);                 /* ']' or '}' */

/* Puts on disk what has been written so far. Keeps errno. */
void dc_record_flush(dc_record_file *file);

#endif
