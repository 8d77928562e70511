/* Simulates programs whose true total is known, and counts how often the interval holds it. The
 * generator and its seed are fixed, so the table that this prints never changes. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/inprocess/sampler/estimate.h"
#include "src/inprocess/sampler/estimate_text.h"

enum {
    CALLS = 100000,
    TRIALS = 2000
};

static unsigned short state[3] = {1, 2, 3};

static double uniform(void)
{
    return 1 - erand48(state);
}

static double bell(void)
{
    double radius = sqrt(-2 * log(uniform()));
    return radius * cos(2 * M_PI * uniform());
}

typedef enum {
    NORMAL,
    EXPONENTIAL,
    LOGNORMAL_1,
    LOGNORMAL_2,
    PARETO,
    SPIKES,
    RARE_SPIKES,
    EARLY_EXITS,
    SHAPES
} shape;

static const char *const names[SHAPES] = {"normal",
                                          "exponential",
                                          "lognormal, sigma 1",
                                          "lognormal, sigma 2",
                                          "Pareto, alpha 1.5",
                                          "1 in 10 is 50 times longer",
                                          "1 in 100 is 50 times longer",
                                          "1 in 10 is 50 times shorter"};

static double duration(shape s)
{
    double usual = 1 + bell() / 20;
    switch (s) {
    case EXPONENTIAL:
        return -log(uniform());
    case LOGNORMAL_1:
        return exp(bell());
    case LOGNORMAL_2:
        return exp(2 * bell());
    case PARETO:
        return pow(uniform(), -1 / 1.5);
    case SPIKES:
        return usual * (uniform() < 0.1 ? 50 : 1);
    case RARE_SPIKES:
        return usual * (uniform() < 0.01 ? 50 : 1);
    case EARLY_EXITS:
        return usual * (uniform() < 0.1 ? 1 : 50);
    default:
        return usual;
    }
}

/* The share of intervals that hold the truth when `samples` of `calls` are timed. */
static double coverage(shape s, size_t calls, size_t samples)
{
    static double durations[CALLS];
    double truth = 0;
    for (size_t i = 0; i < calls; i++)
        truth += durations[i] = duration(s);
    int held = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        dc_tally timed = {0};
        for (size_t i = 0; i < samples; i++) { /* the start of a shuffle */
            size_t pick = i + (size_t)nrand48(state) % (calls - i);
            double picked = durations[pick];
            durations[pick] = durations[i];
            dc_tally_add(&timed, durations[i] = picked);
        }
        dc_estimate estimate = dc_estimate_total(calls, &(dc_tally){0}, &timed);
        held += estimate.low <= truth && truth <= estimate.high;
    }
    return 100.0 * held / TRIALS;
}

/* 2,000 trials measure a true 95% to within 1.5 points, at three standard deviations. */
Test(intervals, hold_the_truth_95_times_in_100)
{
    static const size_t sizes[][2] = {{CALLS, 50}, {CALLS, 300}, {CALLS, 1000}, {1000, 500}};
    printf("%-30s %9s %9s %9s %9s\n", "samples/calls", "50/10^5", "300/10^5", "1000/10^5",
           "500/1000");
    for (shape s = 0; s < SHAPES; s++) {
        printf("%-30s", names[s]);
        for (size_t i = 0; i < 4; i++) {
            double percent = coverage(s, sizes[i][0], sizes[i][1]);
            printf(" %8.1f%%", percent);
            /* Below 300 samples the summary says that it is unsure of just these. */
            bool has_rare_giants = s == LOGNORMAL_2 || s == PARETO || s == RARE_SPIKES;
            if (sizes[i][1] >= 300 || !has_rare_giants)
                cr_expect_geq(percent, 93.5, "%s, %zu samples: %g%%", names[s], sizes[i][1],
                              percent);
            if (s == NORMAL)
                cr_expect_leq(percent, 97.5, "needlessly wide at %zu samples", sizes[i][1]);
        }
        printf("\n");
    }
}

Test(intervals, match_a_worked_example)
{
    dc_tally first = {0}, random = {0};
    dc_tally_add(&first, 5000); /* a slow first call, which must not be multiplied */
    for (int i = 0; i < 100; i++)
        dc_tally_add(&random, i % 2 ? 9 : 11);
    /* 1000 * 10 +- t(99) * 1000 * sqrt(100/99) / sqrt(100) * sqrt(1 - 100/1000), t(99) = 1.98422 */
    dc_estimate estimate = dc_estimate_total(1001, &first, &random);
    cr_expect_float_eq(estimate.total, 15000, 1e-6);
    cr_expect_float_eq(estimate.low, 15000 - 189.188, 0.01);
    cr_expect_float_eq(estimate.high, 15000 + 189.188, 0.01);
}

Test(durations, are_given_in_the_largest_unit_that_fits)
{
    static const struct {
        double nanoseconds;
        const char *text;
    } rows[] = {{0, "0.00 ns"},       {999, "999.00 ns"}, {1000, "1.00 us"},
                {1235001, "1.24 ms"}, {2.5e9, "2.50 s"},  {7.2e12, "7200.00 s"}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        dc_estimate_text words = dc_estimate_duration(rows[i].nanoseconds);
        cr_expect_str_eq(words.text, rows[i].text);
    }
}
