/* A table from ranges of addresses to numbers. Add to it, sort it, and then search it. */
#ifndef DC_ADDRESS_MAP_H
#define DC_ADDRESS_MAP_H

#include "src/command/memory/list.h"

typedef struct {
    uint64_t start, end;
    uintptr_t value;
} dc_address_range;

/* Start with {0}, and free `items`. */
typedef DC_LIST(dc_address_range) dc_address_map;

/* An empty range is left out, and so is one at address 0 or 1, where linkers put the debug
 * information of code that they discarded. */
void dc_address_map_add(dc_address_map *ranges, dc_address_range range);
void dc_address_map_sort(dc_address_map *ranges);

/* The last range to start at or before `address`, if it holds it; otherwise NULL. */
const dc_address_range *dc_address_map_find(const dc_address_map *ranges, uint64_t address);

#endif
