/* Each label's calls, samples and estimated time. Nothing here uses the heap or a stream. */
#ifndef DC_SAMPLER_SUMMARY_H
#define DC_SAMPLER_SUMMARY_H

#include "src/inprocess/sampler/buffer.h"
#include "src/inprocess/sampler/gpu_clock.h"
#include "src/inprocess/sampler/settings.h"
#include "src/inprocess/sampler/timing.h"

typedef struct {
    const char *label;
    uint64_t calls, samples;
    double measured_ns;
    dc_timings timings;
    dc_estimate estimate;
} dc_summary_row;

typedef struct {
    const dc_sample_settings *settings;
    dc_summary_row *rows; /* the longest first */
    size_t row_count, row_capacity;
    uint64_t calls, samples;
    int32_t rank; /* or DC_NONE */
    bool is_complete;
    dc_gpu_clock_state gpu_clock;
    dc_timing_by_host by_host;
    const char *warnings[8];
    size_t warning_count;
} dc_summary;

/* Takes the counts as they are now, while other threads may go on. False if memory is short. */
bool dc_summary_gather(const dc_sample_settings *settings, dc_summary *out);
void dc_summary_free(dc_summary *summary);

void dc_summary_print_text(dc_buffer *out, const dc_summary *summary);
void dc_summary_print_json(dc_buffer *out, const dc_summary *summary);

#endif
