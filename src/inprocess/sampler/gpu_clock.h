/* The GPU's own clock: a sample's time is the sum of its launches' times on the device. Those are
 * known only later, so recent samples wait here. All thread-safe, and all keep errno. */
#ifndef DC_GPU_CLOCK_H
#define DC_GPU_CLOCK_H

#include "src/inprocess/sampler/counts.h"

/* At a start-up. It may be tried again at a later one, whose Kokkos may be the one with CUDA. True
 * if this call started it. */
bool dc_gpu_clock_start(void);

/* In a forked child, where CUDA does not work. */
void dc_gpu_clock_stop_in_child(void);

/* Returns the sample's number, or 0 if the clock is not running. */
uint64_t dc_gpu_clock_begin(dc_sampled_label *label, bool is_first_call);
void dc_gpu_clock_end(bool on_its_own_thread);

/* Fetches the records. With `is_final` each waiting sample goes into the counts or is lost. */
void dc_gpu_clock_collect(bool is_final);

typedef struct {
    bool is_running;
    const char *why_not; /* empty if it is running or was not asked for */
    uint64_t empty;      /* samples that launched nothing */
    uint64_t lost;       /* samples with no record, which are left out */
} dc_gpu_clock_state;

/* Visits the waiting samples that have a time so far. Hold dc_guest_lock(). */
dc_gpu_clock_state dc_gpu_clock_read(void (*visit)(const dc_sampled_label *label,
                                                   bool is_first_call, uint64_t nanoseconds,
                                                   void *context),
                                     void *context);

#endif
