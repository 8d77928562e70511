/* What the commands add to Jansson. */
#ifndef DC_JSON_H
#define DC_JSON_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "src/base/text/output.h"
#include "src/base/text/terminal.h"

/* For every dump. JSON may go to a terminal, which obeys some characters beyond ASCII. */
#define DC_JSON_SAFE JSON_ENSURE_ASCII

/* A new string from any bytes; what is not UTF-8 becomes U+FFFD. NULL gives null. */
json_t *dc_json_text(const char *text);
json_t *dc_json_word(const char *text); /* "" gives null too */
DC_PRINTF(1) json_t *dc_json_format(const char *format, ...);

/* A member of a JSON object, or NULL, "" or DC_NONE if it is not of that type. */
const char *dc_text_at(const json_t *object, const char *key);
const char *dc_text_or_empty(const json_t *object, const char *key);
int64_t dc_number_at(const json_t *object, const char *key);

/* A new number, or null for DC_NONE. */
json_t *dc_json_number(int64_t number);

/* Writes a document, or with a NULL path nothing. False after a message. */
bool dc_json_save(const json_t *document, const char *path);

#endif
