#include <criterion/criterion.h>

#include "src/inprocess/runtime/memory/allocations.h"
#include "src/inprocess/runtime/memory/lock.h"

static void add(uint64_t base, uint64_t size, uint32_t ordinal)
{
    dc_allocations_add(&(dc_memory_block){.base = base, .size = size, .ordinal = ordinal});
}

static int owner(uint64_t address)
{
    dc_memory_block found;
    return dc_allocations_find(address, &found) ? (int)found.ordinal : -1;
}

Test(allocations, a_range_owns_its_first_and_last_byte_and_no_more)
{
    add(8, 8, 3);
    add(16, 8, 5);
    add(9, 0, 7);
    add(UINT64_MAX - 1, 2, 6);
    const int owners[][2] = {{7, -1}, {8, 3}, {9, 3}, {15, 3}, {16, 5}, {23, 5}, {24, -1}, {-1, 6}};
    for (size_t i = 0; i < sizeof owners / sizeof *owners; i++)
        cr_assert_eq(owner((uint64_t)owners[i][0]), owners[i][1], "%d", owners[i][0]);
}

Test(allocations, reused_memory_displaces_every_range_that_it_touches)
{
    for (uint32_t i = 0; i < 8; i++)
        add(UINT64_C(8) * i, 8, i);
    add(15, 18, 9);
    for (int at = 0; at < 64; at++) {
        int expected = at >= 15 && at < 33 ? 9 : at >= 8 && at < 40 ? -1 : at / 8;
        cr_assert_eq(owner((uint64_t)at), expected, "%d", at);
    }
}

Test(allocations, only_device_memory_of_another_device_lies_elsewhere)
{
    dc_memory_block removed;
    cr_assert_not(dc_allocations_lie_elsewhere(1));
    dc_allocations_add(&(dc_memory_block){.base = 64, .size = 8, .memory = DC_MEMORY_MANAGED});
    add(8, 8, 1);
    cr_assert(!dc_allocations_lie_elsewhere(1) && dc_allocations_lie_elsewhere(2));
    add(16, 8, 2);
    cr_assert(dc_allocations_lie_elsewhere(1) && dc_allocations_lie_apart());
    cr_assert(!dc_allocations_remove(17, &removed) && dc_allocations_remove(16, &removed));
    cr_assert(removed.ordinal == 2 && !dc_allocations_lie_elsewhere(1));
    dc_allocations_forget(0, 1);
    cr_assert(!dc_allocations_lie_elsewhere(2) && owner(8) == -1 && owner(64) == 0);
}

/* As a signal handler does that frees memory while its thread is allocating. */
Test(allocations, a_thread_that_holds_the_lock_gives_up_and_does_not_wait)
{
    add(8, 8, 1);
    cr_assert(dc_memory_lock());
    cr_assert_eq(owner(8), -1);
    dc_memory_unlock();
    cr_assert(!dc_memory_is_known() && owner(8) == -1);
}
