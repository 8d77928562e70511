#include "src/command/report/list.h"

#include <jansson.h>
#include <string.h>

/* The capacity is the next power of two, so it need not be stored. */
void *dc_list_grow(void *items, size_t count, size_t item_size)
{
    if ((count & (count - 1)) == 0) {
        json_malloc_t allocate;
        json_get_alloc_funcs(&allocate, NULL);
        void *larger = allocate((count ? 2 * count : 1) * item_size);
        if (count)
            memcpy(larger, items, count * item_size);
        free(items);
        items = larger;
    }
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}

bool dc_numbers_have(const dc_numbers *numbers, int64_t number)
{
    DC_EACH (item, *numbers)
        if (*item == number)
            return true;
    return false;
}
