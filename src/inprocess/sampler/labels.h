/* One entry for each label, shared by all threads. All thread-safe. */
#ifndef DC_LABELS_H
#define DC_LABELS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Keeps memory flat when a program numbers its labels. */
#define DC_LABELS_MAX 65536

typedef struct dc_sampled_label {
    const char *text;
    uint32_t index; /* from 1 in the order of their first use; 0 stands for all past the limit */
    _Atomic uint32_t first_calls; /* sampled so far */
    uint64_t hash;
    struct dc_sampled_label *next_in_bucket, *older;
} dc_sampled_label;

/* Never NULL: past the limit, or without memory, labels share one entry. Entries live for ever. */
dc_sampled_label *dc_labels_find(const char *text);

/* Whether this call is among the label's first `wanted`. */
bool dc_labels_take_first_call(dc_sampled_label *label, uint32_t wanted);

/* The head of the list through `older`, which has the highest index. */
dc_sampled_label *dc_labels_newest(void);

/* Makes each label's next calls its first. Not while other threads launch kernels. */
void dc_labels_clear(void);

#endif
