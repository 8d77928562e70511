#include "src/inprocess/sampler/schedule.h"

enum {
    BLOCK = DC_SAMPLE_GENERATOR_WORDS,
    BLOCKS_AHEAD = 32 /* bounds the pause at a tiny probability */
};

/* SplitMix64's finaliser. */
uint32_t dc_schedule_mix(uint64_t number)
{
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9u;
    number = (number ^ number >> 27) * 0x94D049BB133111EBu;
    return (uint32_t)(number >> 33);
}

static uint64_t first_id_of_lane(const dc_schedule *schedule, uint64_t lane)
{
    return schedule->first_id + (lane << DC_SCHEDULE_LANE_BITS);
}

void dc_schedule_start(const dc_sample_settings *settings, uint32_t stream,
                       dc_id_lane lanes[DC_SAMPLE_KINDS], dc_schedule *out)
{
    uint32_t seed = settings->seed;
    *out = (dc_schedule){.period = dc_schedule_period(settings),
                         .threshold = dc_sample_threshold(settings->percent),
                         .first_id = ((uint64_t)stream << (DC_SCHEDULE_LANE_BITS + 2)) + 1};
    dc_sample_seed(settings->libc, stream ? dc_schedule_mix((uint64_t)stream << 32 | seed) : seed,
                   &out->generator);
    for (unsigned i = 0; i < DC_SAMPLE_KINDS; i++) {
        uint64_t first = first_id_of_lane(out, i);
        lanes[i] = (dc_id_lane){first, out->period ? first + out->period - 1 : first};
    }
    out->block_end = out->first_id;
}

/* One whole turn of glibc's ring; a draw is half a word, so `limit` is twice the threshold.
 * Unrolled, each takes an add, a store, a compare and a branch. */
static uint32_t draw_glibc_block(uint32_t words[BLOCK], uint32_t limit)
{
    uint32_t hits = 0;
    uint32_t recent[3] = {words[BLOCK - 3], words[BLOCK - 2], words[BLOCK - 1]};
#pragma GCC unroll 31
    for (unsigned i = 0; i < BLOCK; i++) {
        words[i] = recent[i % 3] += words[i];
        if (__builtin_expect(words[i] < limit, 0)) {
            hits |= 1u << i;
            /* Keeps the branch a branch and the ring in memory. Compilers prefer otherwise, at
             * up to twice the cost. */
            __asm__("" ::: "memory");
        }
    }
    return hits;
}

__attribute__((noinline)) static uint32_t draw_any_block(dc_schedule *schedule)
{
    uint32_t hits = 0;
    for (unsigned i = 0; i < BLOCK; i++)
        hits |= (uint32_t)(dc_sample_draw(&schedule->generator) < schedule->threshold) << i;
    return hits;
}

/* Draws until a block has a sample, or for long enough, and returns that block's hits. */
static uint32_t draw_ahead(dc_schedule *schedule)
{
    uint32_t hits = 0;
    uint64_t blocks = 0;
    if (schedule->generator.libc == DC_SAMPLE_GLIBC) {
        for (uint32_t limit = 2 * schedule->threshold; !hits && blocks < BLOCKS_AHEAD; blocks++)
            hits = draw_glibc_block(schedule->generator.words, limit);
    } else {
        for (; !hits && blocks < BLOCKS_AHEAD; blocks++)
            hits = draw_any_block(schedule);
    }
    schedule->block_end += blocks * BLOCK;
    return hits;
}

static uint64_t find_next_stop(dc_schedule *schedule)
{
    uint32_t hits = schedule->hits ? schedule->hits : draw_ahead(schedule);
    schedule->stop_is_due = hits != 0;
    schedule->hits = hits & (hits - 1);
    return hits ? schedule->block_end - BLOCK + (unsigned)__builtin_ctz(hits) : schedule->block_end;
}

bool dc_schedule_pass_stop(dc_schedule *schedule, dc_id_lane *lane)
{
    if (schedule->period) {
        lane->stop += schedule->period;
        return true;
    }
    /* A stop that is not due has no draw yet, so it may turn out to be the next stop as well. */
    bool due;
    do {
        due = schedule->stop_is_due;
        lane->stop = find_next_stop(schedule);
    } while (lane->stop < lane->next);
    return due;
}

uint64_t dc_schedule_kernel_number(const dc_schedule *schedule,
                                   const dc_id_lane lanes[DC_SAMPLE_KINDS])
{
    uint64_t number = schedule->first_id - 1;
    for (unsigned i = 0; i < DC_SAMPLE_KINDS; i++)
        number += lanes[i].next - first_id_of_lane(schedule, i);
    return number;
}
