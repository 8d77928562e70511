/* Parses lines of JSON, and remembers those that come again. Parsing is most of the cost of a
 * report, and the ranks of a job write mostly the same lines. Only an equal line is a hit, so the
 * cache changes no result. */
#ifndef DC_REPORT_LINE_CACHE_H
#define DC_REPORT_LINE_CACHE_H

#include <jansson.h>

#include "src/command/memory/table.h"

/* Start from {0}. */
typedef struct {
    dc_table lines; /* to their values, once they have come again */
    json_t *values; /* a list that owns those */
    size_t bytes;
} dc_line_cache;

/* A new reference to a value that must not be changed, or NULL. */
json_t *dc_line_cache_parse(dc_line_cache *cache, const char *line, size_t length);

void dc_line_cache_clear(dc_line_cache *cache);

#endif
