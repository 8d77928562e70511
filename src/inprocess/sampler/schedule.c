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

uint32_t dc_schedule_start(const dc_sample_settings *settings, uint32_t sequence, dc_schedule *out)
{
    uint32_t seed = settings->seed;
    *out = (dc_schedule){.period = dc_schedule_period(settings),
                         .threshold = dc_sample_threshold(settings->percent)};
    dc_sample_seed(settings->libc,
                   sequence ? dc_schedule_mix((uint64_t)sequence << 32 | seed) : seed,
                   &out->generator);
    return out->period ? out->period - 1 : 0;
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

dc_schedule_step dc_schedule_pass_stop(dc_schedule *schedule)
{
    if (schedule->period)
        return (dc_schedule_step){schedule->period - 1, true};
    /* A stop that is not due has no draw yet, so it may turn out to be the next stop as well. */
    uint64_t next = schedule->stop + 1;
    bool due;
    do {
        due = schedule->stop_is_due;
        schedule->stop = find_next_stop(schedule);
    } while (schedule->stop < next);
    return (dc_schedule_step){(uint32_t)(schedule->stop - next), due};
}
