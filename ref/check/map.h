/* Numbers 64-bit keys, so that a caller's array can be searched in constant time. All pure. */
#ifndef DC_MAP_H
#define DC_MAP_H

#include <stdint.h>

#include "../status.h"

#define DC_MAP_MAX 32768u
#define DC_MAP_BUCKET_BITS 12
#define DC_MAP_BUCKETS (1u << DC_MAP_BUCKET_BITS)

/* A hash table with chaining. Zeroed, it is empty. A link is an entry plus one, or 0. */
typedef struct {
    uint32_t used;
    uint16_t free, first[DC_MAP_BUCKETS], next[DC_MAP_MAX];
    uint64_t keys[DC_MAP_MAX];
} dc_map;

void dc_map_clear(dc_map *map);

/* Returns the entry: the one that was removed last, or else the lowest that was never used. DC_NONE
 * if the map is full. A key may be added more than once. */
int dc_map_add(dc_map *map, uint64_t key);
void dc_map_remove(dc_map *map, int entry);

/* The newest entry with the key, and the one before `entry` with the same; or DC_NONE. */
int dc_map_find(const dc_map *map, uint64_t key);
int dc_map_find_next(const dc_map *map, int entry);

#endif
