/* Estimates in words, the same in any locale. Thread-safe, and nothing here allocates. */
#ifndef DC_ESTIMATE_TEXT_H
#define DC_ESTIMATE_TEXT_H

#include "src/inprocess/sampler/estimate.h"

typedef struct {
    char text[72];
} dc_estimate_text;

/* "40.63 ms" */
dc_estimate_text dc_estimate_duration(double nanoseconds);

/* "40.27 ms to 40.98 ms", or why there is no interval. */
dc_estimate_text dc_estimate_interval(dc_estimate estimate);

/* As JSON has them. */
extern const char *const dc_estimate_kind_names[DC_ESTIMATE_EXACT + 1];

#endif
