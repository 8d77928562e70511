/* The sampler's settings, between the environment and the user's terminal. For start-up. */
#ifndef DC_SAMPLER_SETTINGS_H
#define DC_SAMPLER_SETTINGS_H

#include "ref/sample.h"

/* Says what is used in place of each unusable value, and picks a seed if there is none. */
void dc_settings_from_environment(dc_sample_settings *out);

/* DEVCHECK_SAMPLER_CLOCK, with a message if it is unusable. */
bool dc_settings_want_gpu_clock(void);

/* The verbose start-up lines. `child` is the next tool's path, or NULL. */
void dc_settings_trace(const dc_sample_settings *settings, const char *child);

typedef struct {
    char text[160];
} dc_sampler_phrase;

/* As "%g" in the C locale. These two are safe in a signal handler. */
dc_sampler_phrase dc_settings_percent(const dc_sample_settings *settings);

/* Which kernels are sampled, such as "1.5% of kernels". */
dc_sampler_phrase dc_settings_rate(const dc_sample_settings *settings);

#endif
