/* A table from ranges of addresses to numbers. Add to it, sort it, and then search it. */
#ifndef DC_RANGES_H
#define DC_RANGES_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t start, end;
    uintptr_t value;
} dc_range;

/* Start with {0}, and free `items`. */
typedef struct {
    dc_range *items;
    size_t count, capacity;
} dc_ranges;

/* An empty range is left out, and so is one at address 0 or 1, where linkers put the debug
 * information of code that they discarded. If memory is short, an address merely has no name. */
void dc_ranges_add(dc_ranges *ranges, dc_range range);
void dc_ranges_sort(dc_ranges *ranges);

/* The last range to start at or before `address`, if it holds it; otherwise NULL. */
const dc_range *dc_ranges_find(const dc_ranges *ranges, uint64_t address);

#endif
