/* Calls and times by label. A table has one writer at a time, so threads share no lock and no
 * written cache line; any thread or signal handler may add the tables up meanwhile. */
#ifndef DC_COUNTS_H
#define DC_COUNTS_H

#include <stddef.h>

#include "src/inprocess/sampler/estimate.h"
#include "src/inprocess/sampler/labels.h"

typedef struct dc_count {
    _Atomic uint64_t calls;
    /* The label that came next on this thread the last time, as it does again in a loop. */
    const char *next_text;
    struct dc_count *next;
    /* The writer fills the copy that is not current, and then steps the version. */
    _Atomic uint64_t version;
    dc_timings timings[2];
} dc_count;

#define DC_COUNTS_PER_PAGE 64

typedef struct dc_count_table {
    _Atomic(dc_count *) pages[DC_LABELS_MAX / DC_COUNTS_PER_PAGE + 1];
    struct dc_count_table *older;
    bool is_listed;
} dc_count_table;

/* NULL if the label's page is not there yet. */
static inline dc_count *dc_counts_find(const dc_count_table *table, const dc_sampled_label *label)
{
    dc_count *page = table->pages[label->index / DC_COUNTS_PER_PAGE];
    return page ? &page[label->index % DC_COUNTS_PER_PAGE] : NULL;
}

/* Adds that page if need be. NULL if there is no memory. Hold dc_guest_lock(). */
dc_count *dc_counts_make(dc_count_table *table, const dc_sampled_label *label);

static inline void dc_counts_add_call(dc_count *count)
{
#ifdef __x86_64__ /* the same as below, of which gcc makes three instructions */
    __asm__("incq %0" : "+m"(*(uint64_t *)&count->calls));
#else
    uint64_t calls = atomic_load_explicit(&count->calls, memory_order_relaxed);
    atomic_store_explicit(&count->calls, calls + 1, memory_order_relaxed);
#endif
}

void dc_counts_add_time(dc_count *count, bool is_first_call, uint64_t nanoseconds);

/* Over all tables. Returns the calls. */
uint64_t dc_counts_sum(const dc_sampled_label *label, dc_timings *out);

/* Not while other threads launch kernels. */
void dc_counts_clear(void);

#endif
