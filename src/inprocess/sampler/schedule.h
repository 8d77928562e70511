/* ref/sample's decisions for one thread, worked out ahead so that most kernels only count. */
#ifndef DC_SCHEDULE_H
#define DC_SCHEDULE_H

#include "ref/sample.h"

/* A run of kernel ids. Those before `stop` are known not to be sampled. With a period each kind of
 * kernel has a lane; by chance they all share the first. */
typedef struct {
    uint64_t next, stop;
} dc_id_lane;

typedef struct {
    uint32_t period; /* 0 to sample by chance */
    uint32_t threshold;
    uint32_t hits;      /* bit i: kernel block_start + i is a sample beyond the stop */
    bool stop_is_due;   /* if not, the stop is only as far as we have looked */
    uint64_t block_end; /* the first kernel with no draw yet */
    uint64_t first_id;
    dc_sample_generator generator;
} dc_schedule;

/* Ids of different streams and lanes differ, and their top bit is clear. */
#define DC_SCHEDULE_STREAMS (1u << 15)
#define DC_SCHEDULE_LANE_BITS 46

/* 0 to sample by chance. A certainty needs no draws. */
static inline uint32_t dc_schedule_period(const dc_sample_settings *settings)
{
    return settings->percent == 100 ? 1 : settings->period;
}

static inline unsigned dc_schedule_lane(const dc_sample_settings *settings, dc_call kind)
{
    return settings->period ? kind : 0;
}

/* Stream 0 is that of the seed itself, and numbers its kernels from 1. */
void dc_schedule_start(const dc_sample_settings *settings, uint32_t stream,
                       dc_id_lane lanes[DC_SAMPLE_KINDS], dc_schedule *out);

/* For a lane that has just given out its stop: moves the stop on, and says whether that kernel is
 * a sample. */
bool dc_schedule_pass_stop(dc_schedule *schedule, dc_id_lane *lane);

/* How many kernels the lanes have given out, plus a number that sets each stream apart. */
uint64_t dc_schedule_kernel_number(const dc_schedule *schedule,
                                   const dc_id_lane lanes[DC_SAMPLE_KINDS]);

/* A seed that is unrelated to those of neighbouring numbers. */
uint32_t dc_schedule_mix(uint64_t number);

#endif
