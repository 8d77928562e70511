#include <criterion/criterion.h>

#include "src/inprocess/virtual/pools.h"

static char memory[64];

Test(pools, a_range_owns_its_first_and_last_byte_and_no_more)
{
    dc_pools_remember(memory + 8, 8, 3);
    dc_pools_remember(memory + 16, 8, 5);
    dc_pools_remember(memory + 9, 0, 7);
    const int owners[][2] = {{7, -1}, {8, 3}, {9, 3}, {15, 3}, {16, 5}, {23, 5}, {24, -1}};
    for (size_t i = 0; i < sizeof owners / sizeof *owners; i++)
        cr_assert_eq(dc_pools_owner(memory + owners[i][0]), owners[i][1], "%d", owners[i][0]);
}

Test(pools, reused_memory_displaces_every_range_that_it_touches)
{
    for (int i = 0; i < 8; i++)
        dc_pools_remember(memory + 8 * i, 8, i);
    dc_pools_remember(memory + 15, 18, 9);
    for (int at = 0; at < 64; at++) {
        int expected = at >= 15 && at < 33 ? 9 : at >= 8 && at < 40 ? -1 : at / 8;
        cr_assert_eq(dc_pools_owner(memory + at), expected, "%d", at);
    }
}
