#include "src/inprocess/sampler/estimate.h"

#include <stdbool.h>

static double mean_of(const dc_tally *tally)
{
    return tally->count ? tally->sum / (double)tally->count : 0;
}

static double at_least(double floor, double value)
{
    return value > floor ? value : floor;
}

/* Welford's update, which does not cancel when durations are long and alike. */
void dc_tally_add(dc_tally *tally, double duration)
{
    double from_old_mean = duration - mean_of(tally);
    if (!tally->count || duration < tally->shortest)
        tally->shortest = duration;
    tally->longest = at_least(tally->longest, duration);
    tally->count++;
    tally->sum += duration;
    tally->squared_deviations += from_old_mean * (duration - mean_of(tally));
}

/* Chan, Golub and LeVeque's update for two sets. */
static void merge(dc_tally *tally, const dc_tally *more)
{
    if (!more->count)
        return;
    double apart = mean_of(more) - mean_of(tally), n = (double)tally->count,
           m = (double)more->count;
    if (!tally->count || more->shortest < tally->shortest)
        tally->shortest = more->shortest;
    tally->longest = at_least(tally->longest, more->longest);
    tally->squared_deviations += more->squared_deviations + apart * apart * n * m / (n + m);
    tally->count += more->count;
    tally->sum += more->sum;
}

void dc_timings_merge(dc_timings *timings, const dc_timings *more)
{
    merge(&timings->first, &more->first);
    merge(&timings->random, &more->random);
}

/* The 97.5% point of Student's t, by the first terms of its series. */
static double student_t(double freedom)
{
    return 1.95996 + 2.3723 / freedom + 2.8225 / (freedom * freedom);
}

/* Student's interval alone falls short on skewed durations, because a sample that misses the long
 * calls has both a low mean and a low variance. At 95%, up to 3 calls in n may lie beyond all
 * that were seen. So the side with the longer tail is widened by 4 more in n at its extreme, the
 * fourth for how far beyond they lie; tests/inprocess/sampler/intervals_test.c shows that this is
 * enough. */
static void add_interval(const dc_tally *sample, double measured, double untimed,
                         dc_estimate *estimate)
{
    double n = (double)sample->count, mean = mean_of(sample);
    double variance = at_least(0, sample->squared_deviations / (n - 1));
    double margin = student_t(n - 1) * __builtin_sqrt(variance * untimed * (untimed + n) / n);
    double lopsided = (sample->longest - mean) - (mean - sample->shortest);
    double unseen = 4 / n * untimed * lopsided;
    estimate->kind = n < DC_ESTIMATE_ENOUGH_SAMPLES ? DC_ESTIMATE_ROUGH : DC_ESTIMATE_INTERVAL;
    estimate->low = at_least(measured, estimate->total - margin - at_least(0, -unseen));
    estimate->high = estimate->total + margin + at_least(0, unseen);
}

dc_estimate dc_estimate_total(uint64_t calls, const dc_tally *first, const dc_tally *random)
{
    uint64_t timed = first->count + random->count;
    double measured = first->sum + random->sum;
    if (!timed)
        return (dc_estimate){.kind = DC_ESTIMATE_NONE};
    if (timed >= calls)
        return (dc_estimate){DC_ESTIMATE_EXACT, measured, measured, measured};
    double untimed = (double)(calls - timed);
    dc_estimate estimate = {.kind = DC_ESTIMATE_TOO_FEW,
                            .total = measured + untimed * mean_of(random->count ? random : first)};
    if (random->count >= DC_ESTIMATE_ROUGH_SAMPLES)
        add_interval(random, measured, untimed, &estimate);
    return estimate;
}

void dc_estimate_add_process(dc_estimate_sum *job, uint64_t calls, const dc_timings *timings)
{
    dc_estimate own = dc_estimate_total(calls, &timings->first, &timings->random);
    if (!job->calls || own.kind < job->weakest)
        job->weakest = own.kind;
    job->calls += calls;
    dc_timings_merge(&job->timings, timings);
    if (timings->random.count || own.kind == DC_ESTIMATE_EXACT) {
        job->total += own.total;
    } else {
        job->total += timings->first.sum;
        job->unsampled += calls - timings->first.count;
    }
    if (own.kind >= DC_ESTIMATE_ROUGH) {
        job->squares_below += (own.total - own.low) * (own.total - own.low);
        job->squares_above += (own.high - own.total) * (own.high - own.total);
    }
}

/* The total is the sum of the processes' own. Where each has an interval, independent errors add in
 * squares. Otherwise all samples are taken as one, whose spread also holds the differences between
 * processes, and so errs on the wide side. */
dc_estimate dc_estimate_of_job(const dc_estimate_sum *job)
{
    const dc_tally *first = &job->timings.first, *random = &job->timings.random;
    dc_estimate pooled = dc_estimate_total(job->calls, first, random);
    double total = job->total + (double)job->unsampled * mean_of(random->count ? random : first);
    if (pooled.kind < DC_ESTIMATE_ROUGH)
        return (dc_estimate){.kind = pooled.kind, .total = total};
    bool each_has_one = job->weakest >= DC_ESTIMATE_ROUGH;
    double below = each_has_one ? __builtin_sqrt(job->squares_below) : pooled.total - pooled.low;
    double above = each_has_one ? __builtin_sqrt(job->squares_above) : pooled.high - pooled.total;
    return (dc_estimate){pooled.kind, total, at_least(first->sum + random->sum, total - below),
                         total + above};
}
