#include "src/command/report/line_cache.h"

#define BYTES_MAX ((size_t)4 << 20) /* of lines, after which it starts again */
#define LONG_LINE 512               /* such as a list of GPUs, which is worth remembering at once */

void dc_line_cache_clear(dc_line_cache *cache)
{
    dc_table_free(&cache->lines);
    json_decref(cache->values);
    *cache = (dc_line_cache){0};
}

json_t *dc_line_cache_parse(dc_line_cache *cache, const char *line, size_t length)
{
    if (cache->bytes > BYTES_MAX)
        dc_line_cache_clear(cache);
    size_t known = cache->lines.count;
    dc_table_entry *entry = dc_table_at(&cache->lines, line, length);
    if (entry->value)
        return json_incref(entry->value);
    bool is_new = cache->lines.count > known;
    cache->bytes += is_new ? length : 0;
    json_t *value = json_loadb(line, length, 0, NULL);
    /* Most lines never come again, and their values would only crowd the processor's caches. */
    if (value && (!is_new || length > LONG_LINE)) {
        cache->values = cache->values ? cache->values : json_array();
        json_array_append(cache->values, entry->value = value);
    }
    return value;
}
