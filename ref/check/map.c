#include "ref/check/map.h"

#include <string.h>

/* Fibonacci hashing: Knuth, The Art of Computer Programming, volume 3, section 6.4. */
static uint32_t bucket_of(uint64_t key)
{
    return (uint32_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - DC_MAP_BUCKET_BITS));
}

void dc_map_clear(dc_map *map)
{
    map->used = map->free = 0;
    memset(map->first, 0, sizeof map->first);
}

int dc_map_add(dc_map *map, uint64_t key)
{
    int entry = map->free - 1;
    if (entry != DC_NONE)
        map->free = map->next[entry];
    else if (map->used < DC_MAP_MAX)
        entry = (int)map->used++;
    else
        return DC_NONE;
    map->keys[entry] = key;
    map->next[entry] = map->first[bucket_of(key)];
    map->first[bucket_of(key)] = (uint16_t)(entry + 1);
    return entry;
}

void dc_map_remove(dc_map *map, int entry)
{
    uint16_t *link = &map->first[bucket_of(map->keys[entry])];
    while (*link != entry + 1)
        link = &map->next[*link - 1];
    *link = map->next[entry];
    map->next[entry] = map->free;
    map->free = (uint16_t)(entry + 1);
}

static int search(const dc_map *map, uint16_t link, uint64_t key)
{
    while (link && map->keys[link - 1] != key)
        link = map->next[link - 1];
    return link - 1;
}

int dc_map_find(const dc_map *map, uint64_t key)
{
    return search(map, map->first[bucket_of(key)], key);
}

int dc_map_find_next(const dc_map *map, int entry)
{
    return search(map, map->next[entry], map->keys[entry]);
}
