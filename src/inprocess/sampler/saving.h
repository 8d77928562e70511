/* Where summaries go: standard error, a JSON file, and the profile in the run directory. */
#ifndef DC_SAVING_H
#define DC_SAVING_H

#include "src/inprocess/sampler/summary.h"

typedef struct {
    bool summary, profile;
} dc_saving_wishes;

/* Call at start-up. */
dc_saving_wishes dc_saving_prepare(const dc_sample_settings *settings);

void dc_saving_note_fork(void);

/* Writes the forms that are wanted, and says so where it cannot. Safe in a signal handler. */
void dc_saving_write_summary(const dc_sample_settings *settings);

/* Replaces the profile if one is wanted and it is time to. For one thread at a time. */
void dc_saving_update_profile(const dc_sample_settings *settings, bool is_final);

#endif
