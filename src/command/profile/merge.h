/* Adds the processes' profiles up, label by label. */
#ifndef DC_PROFILE_MERGE_H
#define DC_PROFILE_MERGE_H

#include <stdbool.h>
#include <stddef.h>

#include "src/command/memory/list.h"
#include "src/command/memory/table.h"
#include "src/inprocess/sampler/estimate.h"

/* The processes of one rank count as one, and a process with no rank stands alone. */
typedef struct {
    int64_t rank, pid; /* the rank may be DC_NONE */
    size_t number;     /* from 1, in the order in which they are added */
} dc_profile_rank;

typedef struct {
    const char *text;
    dc_estimate_sum sum;
    dc_estimate estimate; /* once the merge is finished, as are the next four */
    size_t timed_ranks;
    double least_ns, most_ns;
    dc_profile_rank slowest;

    size_t ranks; /* that called it */
    dc_profile_rank open_rank;
    double open_ns;
    bool open_is_timed;
} dc_profile_label;

/* Zeroed, it is empty. */
typedef struct {
    DC_LIST(dc_profile_label *) labels; /* the longest first, once it is finished */
    dc_table by_text;
    dc_profile_rank rank;
} dc_profile_merge;

/* One rank's processes must come one after another. */
void dc_profile_merge_process(dc_profile_merge *merge, int64_t rank, int64_t pid);
void dc_profile_merge_label(dc_profile_merge *merge, const char *text, uint64_t calls,
                            const dc_timings *timings);
void dc_profile_merge_finish(dc_profile_merge *merge);
void dc_profile_merge_free(dc_profile_merge *merge);

#endif
