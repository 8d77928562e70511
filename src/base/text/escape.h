/* Keeps users' text as text. Input is any bytes; output is valid UTF-8 with no control character.
 * Thread-safe, and nothing here allocates. */
#ifndef DC_ESCAPE_H
#define DC_ESCAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef enum {
    DC_FOR_TERMINAL, /* controls and stray bytes become \n, \t or \x1b */
    DC_FOR_JSON,     /* the inside of a string; a stray byte becomes U+FFFD */
    DC_FOR_HTML, /* as for a terminal, and safe in an element or a quoted attribute, in XML too */
} dc_escaping;

#define DC_ESCAPE_MAX 16

/* Escapes the first character of a non-empty *text into a C string, and steps past it. */
void dc_escape_next(dc_escaping target, const char **text, char out[DC_ESCAPE_MAX]);

void dc_escape_print(FILE *stream, dc_escaping target, const char *text);

/* Whether a terminal may be given `text` as it is: lines and tabs, but no other control. */
bool dc_escape_is_plain(const char *text);

/* For a message: escaped for a terminal, and cut with "..." if long. NULL reads as empty.
 *     printf("cannot read '%s'", dc_shown(path).text); */
typedef struct {
    char text[512];
} dc_shown_text;
dc_shown_text dc_shown(const char *text);

/* The length of the well-formed UTF-8 character at `text`, or 0. */
size_t dc_utf8_length(const char *text);

/* The length of the byte-order mark that `size` bytes start with, or 0. */
size_t dc_utf8_mark_length(const char *bytes, size_t size);

#endif
