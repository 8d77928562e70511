/* Parses lines of JSON, and remembers those that come again. Parsing is most of the cost of a
 * report, and the ranks of a job write mostly the same lines. Only an equal line is a hit, so the
 * cache changes no result. */
#ifndef DC_REPORT_LINE_CACHE_H
#define DC_REPORT_LINE_CACHE_H

#include <jansson.h>

typedef struct dc_line_cache dc_line_cache;

dc_line_cache *dc_line_cache_new(void);
void dc_line_cache_free(dc_line_cache *cache);

/* A new reference to a value that must not be changed, or NULL. `cache` may be NULL. */
json_t *dc_line_cache_parse(dc_line_cache *cache, const char *line, size_t length);

#endif
