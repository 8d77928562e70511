#include "src/command/stack/address_map.h"

void dc_address_map_add(dc_address_map *ranges, dc_address_range range)
{
    if (range.start > 1 && range.end > range.start)
        *DC_APPEND(*ranges) = range;
}

static int compare_ranges(const void *first, const void *second)
{
    const dc_address_range *a = first, *b = second;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end < b->end ? -1 : 1;
    /* Among copies of a function, the linker keeps the first. */
    return (a->value < b->value) - (a->value > b->value);
}

void dc_address_map_sort(dc_address_map *ranges)
{
    DC_SORT(*ranges, compare_ranges);
}

const dc_address_range *dc_address_map_find(const dc_address_map *ranges, uint64_t address)
{
    size_t low = 0, high = ranges->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ranges->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && address < ranges->items[low - 1].end ? &ranges->items[low - 1] : NULL;
}
