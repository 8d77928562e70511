/* What the kokkos-tools sampler did: the runs published in kokkos/kokkos-tools pull request 213,
 * and runs of it on glibc 2.36. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "ref/sample.h"

typedef struct {
    const char *generator, *seed, *percent, *skip;
    const char *kinds; /* in rotation: f for, r reduce, s scan */
    unsigned kernels;
} run;

typedef struct {
    unsigned count;
    char ids[512]; /* as many as fit */
} samples;

static samples samples_of(run r)
{
    const char *texts[DC_SAMPLE_VARIABLES] = {[DC_SAMPLE_GENERATOR] = r.generator,
                                              [DC_SAMPLE_SEED] = r.seed,
                                              [DC_SAMPLE_PROB] = r.percent,
                                              [DC_SAMPLE_SKIP] = r.skip};
    dc_sample_settings settings;
    dc_sampler sampler;
    dc_sample_read(texts, &settings);
    dc_sample_start(&settings, &sampler);
    samples out = {0};
    size_t length = 0;
    const char *kind = r.kinds;
    for (unsigned id = 1; id <= r.kernels; id++, kind = kind[1] ? kind + 1 : r.kinds) {
        dc_call call = *kind == 'f' ? DC_CALL_FOR : *kind == 'r' ? DC_CALL_REDUCE : DC_CALL_SCAN;
        if (!dc_sample_next(&sampler, call, 0))
            continue;
        if (length < sizeof out.ids - 16)
            length += (size_t)sprintf(out.ids + length, out.count ? " %u" : "%u", id);
        out.count++;
    }
    return out;
}

static void expect_ids(run r, const char *ids)
{
    samples got = samples_of(r);
    cr_expect_str_eq(got.ids, ids);
}

Test(sample_vectors, published_on_perlmutter)
{
    expect_ids((run){NULL, "2", "1.2", "20", "f", 1007},
               "220 246 304 403 528 625 642 737 804 849 927 957");
}

/* The log shows the first three and the last five, and numbers the last as the 52nd. */
Test(sample_vectors, published_on_macos_with_seed_4)
{
    samples got = samples_of((run){"macos", "4", "50", NULL, "f", 104});
    cr_expect_eq(got.count, 52);
    cr_expect_eq(strstr(got.ids, "1 3 5 "), got.ids);
    cr_expect_str_eq(strstr(got.ids, " 96 "), " 96 98 99 101 103");
}

/* The logs give no seed; each is the only second of 2023 and 2024 that gives their samples. */
Test(sample_vectors, published_on_macos_with_the_clock)
{
    expect_ids((run){"macos", "1697163991", "1", NULL, "f", 1004},
               "12 267 362 468 503 579 657 925");
    expect_ids((run){"macos", "1697164031", "1", NULL, "f", 1004},
               "28 296 370 377 476 503 601 693 944");
}

Test(sample_vectors, measured_samples)
{
    expect_ids((run){NULL, "2", "51.6", NULL, "f", 15}, "3 4 5 6 8 12 13 14");
    expect_ids((run){NULL, "2", "51.6", NULL, "frs", 15}, "3 4 5 6 8 12 13 14");
    expect_ids((run){NULL, NULL, NULL, "5", "f", 15}, "6 12");
    expect_ids((run){NULL, NULL, NULL, "2", "frs", 18}, "7 8 9 16 17 18");
    expect_ids((run){NULL, NULL, NULL, "2", "ffr", 18}, "4 8 9 13 17 18");
    expect_ids((run){NULL, NULL, NULL, "100", "f", 400}, "101 202 303");
    expect_ids((run){NULL, "0", NULL, NULL, "f", 100}, "21 49 52 57 58 60 72");
    expect_ids((run){NULL, "1", NULL, NULL, "f", 100}, "21 49 52 57 58 60 72");
    expect_ids((run){NULL, "2", NULL, NULL, "f", 100}, "3 8 14 30 43 59");
    expect_ids((run){NULL, "4", NULL, NULL, "f", 100}, "18 20 34 36 47 58 95");
    expect_ids((run){NULL, "42", NULL, NULL, "f", 100}, "1 10 17 69 89");
    expect_ids((run){NULL, "4", "50", NULL, "f", 10}, "2 3 4 5 6 7 9 10");
}

Test(sample_vectors, measured_counts)
{
    static const struct {
        const char *percent, *skip;
        unsigned kernels, samples;
    } rows[] = {
        {"0.5", NULL, 100000, 492},      {"1", NULL, 100000, 1016},
        {"10", NULL, 100000, 9975},      {"50%", NULL, 100000, 49802},
        {"0x10", NULL, 100000, 15924},   {"150", NULL, 100000, 100000},
        {"-1", NULL, 100000, 0},         {NULL, "150", 100000, 662},
        {NULL, "2147483647", 100000, 0}, {"1e-3", NULL, 10000000, 89},
        {"10", NULL, 10000000, 1000542},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        run r = {NULL, "2", rows[i].percent, rows[i].skip, "f", rows[i].kernels};
        cr_expect_eq(samples_of(r).count, rows[i].samples, "row %zu", i);
    }
}

Test(sample_vectors, draws)
{
    static const struct {
        dc_sample_libc libc;
        uint32_t seed, first[5], ten_thousandth;
    } rows[] = {
        {DC_SAMPLE_GLIBC,
         0,
         {1804289383, 846930886, 1681692777, 1714636915, 1957747793},
         1908609430},
        {DC_SAMPLE_GLIBC,
         1,
         {1804289383, 846930886, 1681692777, 1714636915, 1957747793},
         1908609430},
        {DC_SAMPLE_GLIBC, 2, {1505335290, 1738766719, 190686788, 260874575, 747983061}, 404926418},
        {DC_SAMPLE_GLIBC, 4, {1968078301, 287724083, 410622274, 558519326, 460165363}, 1757319358},
        {DC_SAMPLE_GLIBC, 42, {71876166, 708592740, 1483128881, 907283241, 442951012}, 48510282},
        {DC_SAMPLE_GLIBC,
         12345,
         {383100999, 858300821, 357768173, 455528251, 133005921},
         468472226},
        {DC_SAMPLE_GLIBC,
         1700000000,
         {280491303, 626398474, 65378190, 821524244, 1465218044},
         873384815},
        {DC_SAMPLE_GLIBC,
         2147483647,
         {1065668062, 2142264300, 1066566375, 1064012770, 2141034222},
         1070115311},
        /* Park and Miller's own check is that seed 1 reaches 1043618065; this is 4 times that. */
        {DC_SAMPLE_MACOS, 4, {67228, 1129900996, 48149351, 1792290985, 281468426}, 2026988613},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_sample_generator generator;
        dc_sample_seed(rows[i].libc, rows[i].seed, &generator);
        for (int n = 0; n < 9999; n++) {
            uint32_t draw = dc_sample_draw(&generator);
            if (n < 5)
                cr_expect_eq(draw, rows[i].first[n], "row %zu, draw %d", i, n);
        }
        cr_expect_eq(dc_sample_draw(&generator), rows[i].ten_thousandth, "row %zu", i);
    }
}

Test(sample_vectors, thresholds)
{
    static const double percents[] = {0, 0.001, 1, 1.2, 10, 50, 51.6};
    static const uint32_t thresholds[] = {0,         21475,      21474837,  25769804,
                                          214748365, 1073741824, 1108101562};
    for (size_t i = 0; i < DC_COUNT(percents); i++)
        cr_expect_eq(dc_sample_threshold(percents[i]), thresholds[i], "%g%%", percents[i]);
}

/* Draw 16,550 of this seed is 2147483647, which kokkos-tools drops. */
Test(sample_vectors, a_certain_sample_is_never_dropped)
{
    cr_expect_eq(samples_of((run){NULL, "102575", "100", NULL, "f", 16550}).count, 16550);
    cr_expect_eq(samples_of((run){NULL, "102575", NULL, "0", "f", 16550}).count, 16550);
    cr_expect_eq(samples_of((run){NULL, "102575", "99.99999999", NULL, "f", 16550}).count, 16549);
}

/* Fixed seeds, so this cannot flake. An honest generator strays 4 standard deviations from the
 * mean in one count of 16,000. */
Test(sample_vectors, the_rate_is_within_four_standard_deviations)
{
    static const char *const seeds[] = {"1", "7", "1000", "2147483646"}, *const percents[] = {
                                                                             "0.1", "5", "90"};
    for (size_t i = 0; i < 2 * DC_COUNT(seeds) * DC_COUNT(percents); i++) {
        run r = {i % 2 ? "macos" : "glibc", seeds[i / 2 % 4], percents[i / 8], NULL, "frs", 100000};
        double p = strtod(r.percent, NULL) / 100, off = samples_of(r).count - p * r.kernels;
        cr_expect_leq(off * off, 16 * r.kernels * p * (1 - p), "%s, seed %s, %s%%", r.generator,
                      r.seed, r.percent);
    }
}
