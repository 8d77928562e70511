/* Calls and timings by label, for the per-label mode and the summary. All thread-safe. */
#ifndef DC_LABELS_H
#define DC_LABELS_H

#include <stdatomic.h>
#include <stdbool.h>

#include "src/inprocess/sampler/estimate.h"

/* Keeps memory flat when a program numbers its labels. */
#define DC_LABELS_MAX 65536

typedef struct dc_label_entry {
    const char *text;
    _Atomic uint64_t calls;
    dc_tally first, random; /* under dc_guest_lock() */
    uint64_t hash;
    struct dc_label_entry *next_in_bucket, *older;
} dc_label_entry;

/* Never NULL: past the limit, or without memory, labels share one entry. Entries live for ever. */
dc_label_entry *dc_labels_find(const char *text);

void dc_labels_add_time(dc_label_entry *label, bool is_first_call, uint64_t nanoseconds);

/* The head of the list through `older`. Hold dc_guest_lock(). */
dc_label_entry *dc_labels_newest(void);

/* Sets all calls and timings to zero. Not while other threads launch kernels. */
void dc_labels_clear(void);

#endif
