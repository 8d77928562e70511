/* Reads the keys of a record, and notes the first that is missing or invalid. An optional key may
 * also be null. */
#ifndef DC_REPORT_FIELDS_H
#define DC_REPORT_FIELDS_H

#include <jansson.h>

#include "src/command/memory/list.h"

#define DC_FIELD_LIST_MAX 1024 /* for a process's GPUs, variables and the like */

typedef struct {
    const json_t *record;
    const char *bad_key;
} dc_fields;

void dc_field_demand(dc_fields *fields, const char *key, bool holds);

/* From 0 to `max`; otherwise DC_NONE. */
int64_t dc_field_number(dc_fields *fields, const char *key, int64_t max);
int64_t dc_field_optional_number(dc_fields *fields, const char *key, int64_t max);

/* Borrowed from the record. The first gives "" for what the second gives as NULL. */
const char *dc_field_text(dc_fields *fields, const char *key);
const char *dc_field_optional_text(dc_fields *fields, const char *key);

/* These are all optional. */
bool dc_field_flag(dc_fields *fields, const char *key);
const json_t *dc_field_list(dc_fields *fields, const char *key);
const json_t *dc_field_texts(dc_fields *fields, const char *key);
void dc_field_numbers(dc_fields *fields, const char *key, int64_t max, dc_numbers *out);

#endif
