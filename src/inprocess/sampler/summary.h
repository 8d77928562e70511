/* Each label's calls, samples and estimated time, as text on standard error and as a JSON file. */
#ifndef DC_SAMPLER_SUMMARY_H
#define DC_SAMPLER_SUMMARY_H

#include <stdio.h>

#include "src/inprocess/sampler/labels.h"
#include "src/inprocess/sampler/settings.h"

typedef struct {
    const char *label;
    uint64_t calls, samples;
    double measured_ns;
    dc_estimate estimate;
} dc_summary_row;

typedef struct {
    const dc_sample_settings *settings;
    dc_summary_row *rows; /* the longest first */
    size_t row_count;
    uint64_t calls, samples;
    const char *warnings[6];
    size_t warning_count;
} dc_summary;

/* Call at start-up. Whether either form is wanted. */
bool dc_summary_prepare(const dc_sample_settings *settings);

/* Writes the forms that are wanted, and says so where it cannot. */
void dc_summary_write(const dc_sample_settings *settings);

void dc_summary_print_text(FILE *stream, const dc_summary *summary);
void dc_summary_print_json(FILE *stream, const dc_summary *summary);

#endif
