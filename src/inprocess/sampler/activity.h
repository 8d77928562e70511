/* CUPTI's activity records, for the GPU's clock. It leaves the subscriber's slot to the checker. */
#ifndef DC_ACTIVITY_H
#define DC_ACTIVITY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Both run under dc_guest_lock(), on any thread, and in any order for one call of CUDA's. */
typedef struct {
    void (*call_was_in)(uint32_t call, uint64_t sample);
    void (*call_launched)(uint32_t call, uint64_t start_ns, uint64_t end_ns); /* 0 if not yet */
} dc_activity_reader;

/* For one thread. It loads no driver. False, with the reason, if there are no records to be had. */
bool dc_activity_start(const dc_activity_reader *reader, char *why_not, size_t size);

/* Turns recording on or off for all threads; one at a time may ask. False if CUPTI refuses. */
bool dc_activity_record(bool on);

/* Marks this thread's calls as those of a sample, until the matching dc_activity_leave(). */
void dc_activity_enter(uint64_t sample);
void dc_activity_leave(void);

/* Hands the reader what is complete, or with `all` everything. It does not wait for the GPU. */
void dc_activity_flush(bool all);

#endif
