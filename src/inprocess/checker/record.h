/* Composes JSON lines in memory. It uses neither the heap nor a file, so it may run under the
 * check's lock and in a signal handler. */
#ifndef DC_RECORD_H
#define DC_RECORD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed, it is empty. */
typedef struct {
    char *bytes;
    size_t length, capacity;
    bool needs_comma;
    bool failed; /* there was no memory for some of it */
} dc_records;

void dc_record_free(dc_records *records);

/* Makes room for so many more bytes, if it can. */
void dc_record_reserve(dc_records *records, size_t size);

/* {"record":kind, ... } and a line break. */
void dc_record_begin(dc_records *records, const char *kind);
void dc_record_end(dc_records *records);

/* The same with another first key. */
void dc_record_begin_with(dc_records *records, const char *key, const char *kind);

/* A member; or, with a NULL key, an element of an array. */
void dc_record_text(dc_records *records, const char *key, const char *text); /* NULL is null */
void dc_record_word(dc_records *records, const char *key, const char *text); /* and so is "" */
void dc_record_count(dc_records *records, const char *key, uint64_t count);
void dc_record_maybe(dc_records *records, const char *key, int64_t number); /* negative is null */
void dc_record_flag(dc_records *records, const char *key, bool flag);
void dc_record_open(dc_records *records, const char *key, char bracket); /* '[' or '{' */
void dc_record_close(dc_records *records, char bracket);                 /* ']' or '}' */

/* An array of the places at which `members` is true. */
void dc_record_set(dc_records *records, const char *key, const bool *members, size_t count);

/* Microseconds since 1970. */
uint64_t dc_record_now(void);

#endif
