/* How a report words numbers and sets of processes. Pure. */
#ifndef DC_JOB_NAMES_H
#define DC_JOB_NAMES_H

#include "ref/job/job.h"
#include "src/command/memory/list.h"
#include "src/command/verdict/json.h"

/* Still raw: escape it for where it goes. What does not fit is cut off. */
typedef struct {
    char text[400];
} dc_phrase;

DC_PRINTF(2) void dc_phrase_add(dc_phrase *phrase, const char *format, ...);

/* "75,264", and "1 rank" or "75,264 ranks". */
dc_phrase dc_grouped(int64_t number);
dc_phrase dc_counted(int64_t number, const char *noun);

/* Builds "0-3, 8 and 40 more" from ranges in rising order. Start from {0}. */
typedef struct {
    dc_phrase phrase;
    int64_t ranges, count, left_out;
} dc_rank_ranges;
void dc_rank_ranges_add(dc_rank_ranges *ranges, int64_t first, int64_t last);
dc_phrase dc_rank_ranges_end(const dc_rank_ranges *ranges);

/* "rank 3", "ranks 0-7", "process 4711 on node2" or "3 processes". */
dc_phrase dc_names_of(const dc_job *job, const dc_numbers *processes);

/* Sets a finding's "ranks", in order and each once, and the "pids" of those that have no rank; the
 * first 1,000 of each. */
void dc_names_add_keys(const dc_job *job, const dc_numbers *processes, json_t *finding);

extern const char *const dc_mark_names[DC_MARK_COUNT];

/* "shared, far". */
dc_phrase dc_marks_spelt(unsigned marks);

/* "8 ranks, 4 GPUs, 3 idle". */
dc_phrase dc_node_summary(const dc_job_node *node);

#endif
