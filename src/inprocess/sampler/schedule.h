/* ref/sample's decisions for one thread, worked out ahead so that most kernels only count down. */
#ifndef DC_SCHEDULE_H
#define DC_SCHEDULE_H

#include "ref/sample.h"

/* A run is a number of kernels that are known not to be sampled, and a stop is the kernel after
 * them. With a period each kind of kernel has its own runs; by chance all kinds share them. */
typedef struct {
    uint32_t period; /* 0 to sample by chance */
    uint32_t threshold;
    uint32_t hits;      /* bit i: kernel i of the last block is a sample beyond the stop */
    bool stop_is_due;   /* if not, the stop is only as far as we have looked */
    uint64_t stop;      /* kernels count from 0 */
    uint64_t block_end; /* the first kernel with no draw yet */
    dc_sample_generator generator;
} dc_schedule;

/* 0 to sample by chance. A certainty needs no draws. */
static inline uint32_t dc_schedule_period(const dc_sample_settings *settings)
{
    return settings->percent == 100 ? 1 : settings->period;
}

/* Sequence 0 is that of the seed itself. Returns the first run. */
uint32_t dc_schedule_start(const dc_sample_settings *settings, uint32_t sequence, dc_schedule *out);

typedef struct {
    uint32_t run; /* the next */
    bool is_due;  /* whether the kernel at the stop is a sample */
} dc_schedule_step;

dc_schedule_step dc_schedule_pass_stop(dc_schedule *schedule);

/* A seed that is unrelated to those of neighbouring numbers. */
uint32_t dc_schedule_mix(uint64_t number);

#endif
