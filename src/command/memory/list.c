#include "src/command/memory/list.h"

#include "src/command/memory/pool.h"

/* The capacity is the next power of two, so it need not be stored. */
void *dc_list_grow(void *items, size_t count, size_t item_size)
{
    if ((count & (count - 1)) == 0)
        items = dc_memory_or_stop(reallocarray(items, count ? 2 * count : 1, item_size));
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

static int compare_numbers(const void *first, const void *second)
{
    return DC_COMPARE(*(const int64_t *)first, *(const int64_t *)second);
}

void dc_numbers_sort(dc_numbers *numbers)
{
    DC_SORT(*numbers, compare_numbers);
}

int64_t dc_sum(int64_t a, int64_t b)
{
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}
