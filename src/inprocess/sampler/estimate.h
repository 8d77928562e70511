/* The total time of a label's calls, from those that were timed. All pure. */
#ifndef DC_ESTIMATE_H
#define DC_ESTIMATE_H

#include <stdint.h>

/* Random samples for an interval at all, and for one that has likely seen any behaviour that 1 call
 * in 100 has. */
#define DC_ESTIMATE_ROUGH_SAMPLES 50
#define DC_ESTIMATE_ENOUGH_SAMPLES 300

/* Zeroed, it is empty. */
typedef struct {
    uint64_t count;
    double sum, squared_deviations, shortest, longest;
} dc_tally;

void dc_tally_add(dc_tally *tally, double duration);

/* `first` holds the calls that were timed because they came first, and stand only for themselves.
 * `random` is a random sample of all the other calls. */
typedef struct {
    dc_tally first, random;
} dc_timings;

void dc_timings_merge(dc_timings *timings, const dc_timings *more);

typedef enum {
    DC_ESTIMATE_NONE,     /* no call was timed */
    DC_ESTIMATE_TOO_FEW,  /* only `total` holds */
    DC_ESTIMATE_ROUGH,    /* as the next, unless rare calls take much of the time */
    DC_ESTIMATE_INTERVAL, /* `low` to `high` is a 95% interval */
    DC_ESTIMATE_EXACT,    /* every call was timed */
} dc_estimate_kind;

typedef struct {
    dc_estimate_kind kind;
    double total, low, high;
} dc_estimate;

dc_estimate dc_estimate_total(uint64_t calls, const dc_tally *first, const dc_tally *random);

/* One label over several processes, each of which drew its own samples. Zeroed, it is empty. */
typedef struct {
    uint64_t calls;
    dc_timings timings;
    double total;       /* of the processes with random samples, and what the others measured */
    uint64_t unsampled; /* the untimed calls of those others */
    double squares_below, squares_above; /* of the intervals' two sides */
    dc_estimate_kind weakest;            /* kind, once there are calls */
} dc_estimate_sum;

void dc_estimate_add_process(dc_estimate_sum *job, uint64_t calls, const dc_timings *timings);
dc_estimate dc_estimate_of_job(const dc_estimate_sum *job);

#endif
