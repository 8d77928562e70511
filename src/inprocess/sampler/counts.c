#include "src/inprocess/sampler/counts.h"

#include <string.h>

#include "ref/status.h"
#include "src/inprocess/sampler/guest.h"

static _Atomic(dc_count_table *) newest_table;

dc_count *dc_counts_make(dc_count_table *table, const dc_sampled_label *label)
{
    if (!table->is_listed) {
        table->is_listed = true;
        table->older = newest_table;
        newest_table = table;
    }
    if (!dc_counts_find(table, label))
        table->pages[label->index / DC_COUNTS_PER_PAGE] =
            dc_guest_allocate(DC_COUNTS_PER_PAGE * sizeof(dc_count));
    return dc_counts_find(table, label);
}

void dc_counts_add_time(dc_count *count, bool is_first_call, uint64_t nanoseconds)
{
    uint64_t version = atomic_load_explicit(&count->version, memory_order_relaxed);
    dc_timings *next = &count->timings[(version + 1) % 2];
    atomic_thread_fence(memory_order_release);
    *next = count->timings[version % 2];
    dc_tally_add(is_first_call ? &next->first : &next->random, (double)nanoseconds);
    atomic_store_explicit(&count->version, version + 1, memory_order_release);
}

/* A writer that has been interrupted leaves the current copy whole, so this never waits for it. */
static dc_timings read_timings(const dc_count *count)
{
    for (;;) {
        uint64_t version = count->version;
        dc_timings copy = count->timings[version % 2];
        atomic_thread_fence(memory_order_acquire);
        if (count->version == version)
            return copy;
    }
}

uint64_t dc_counts_sum(const dc_sampled_label *label, dc_timings *out)
{
    uint64_t calls = 0;
    *out = (dc_timings){0};
    for (const dc_count_table *table = newest_table; table; table = table->older) {
        const dc_count *count = dc_counts_find(table, label);
        if (!count)
            continue;
        dc_timings timings = read_timings(count);
        dc_timings_merge(out, &timings);
        calls += count->calls;
    }
    return calls;
}

void dc_counts_clear(void)
{
    for (dc_count_table *table = newest_table; table; table = table->older)
        for (size_t i = 0; i < DC_COUNT(table->pages); i++)
            if (table->pages[i])
                memset(table->pages[i], 0, DC_COUNTS_PER_PAGE * sizeof(dc_count));
}
