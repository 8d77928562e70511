#include "src/command/report/line_cache.h"

#include <stdlib.h>
#include <string.h>

#include "src/command/memory/table.h"

#define PAIRS 2048
#define LENGTH_MAX 16384
#define LONG_LINE 512 /* such as a list of GPUs, which is worth remembering at once */

typedef struct {
    char *line;
    size_t length;
    json_t *value;
} slot;

struct dc_line_cache {
    slot pairs[PAIRS][2];           /* by hash; the first of each was used last */
    uint32_t seen_once[16 * PAIRS]; /* hashes; most lines are never seen again */
};

dc_line_cache *dc_line_cache_new(void)
{
    return dc_memory_or_stop(calloc(1, sizeof(dc_line_cache)));
}

static void clear(const slot *remembered)
{
    free(remembered->line);
    json_decref(remembered->value);
}

void dc_line_cache_free(dc_line_cache *cache)
{
    for (size_t i = 0; i < PAIRS; i++) {
        clear(&cache->pairs[i][0]);
        clear(&cache->pairs[i][1]);
    }
    free(cache);
}

static bool holds(const slot *remembered, const char *line, size_t length)
{
    return remembered->line && remembered->length == length &&
           !memcmp(remembered->line, line, length);
}

json_t *dc_line_cache_parse(dc_line_cache *cache, const char *line, size_t length)
{
    if (!cache || length > LENGTH_MAX)
        return json_loadb(line, length, 0, NULL);
    uint32_t hash = dc_table_hash(line, length);
    slot *pair = cache->pairs[hash % PAIRS];
    if (holds(&pair[0], line, length))
        return json_incref(pair[0].value);
    if (holds(&pair[1], line, length)) {
        slot found = pair[1];
        pair[1] = pair[0];
        pair[0] = found;
        return json_incref(found.value);
    }
    json_t *value = json_loadb(line, length, 0, NULL);
    uint32_t *seen = &cache->seen_once[hash % DC_COUNT(cache->seen_once)];
    if (value && (*seen == hash || length > LONG_LINE)) {
        clear(&pair[1]);
        pair[1] = pair[0];
        pair[0] = (slot){strndup(line, length), length, json_incref(value)};
    }
    *seen = hash;
    return value;
}
