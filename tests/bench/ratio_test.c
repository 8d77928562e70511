#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "bench/ratio.h"

Test(ratio, median)
{
    cr_expect_eq(bench_median((double[]){9, 1, 2}, 3), 2);
    cr_expect_eq(bench_median((double[]){9, 1, 2, 4}, 4), 3);
}

Test(ratio, the_interval_holds_the_truth_95_times_in_100)
{
    unsigned short seed[3] = {1, 2, 3};
    for (size_t rounds = 2; rounds <= 32; rounds *= 2) {
        int held = 0;
        for (int trial = 0; trial < 4000; trial++) {
            double ratios[32];
            for (size_t i = 0; i < rounds; i++) {
                double radius = sqrt(-2 * log(1 - erand48(seed)));
                ratios[i] = 1.02 * exp(0.05 * radius * cos(2 * M_PI * erand48(seed)));
            }
            bench_ratio ratio = bench_ratio_of(ratios, rounds);
            held += ratio.low <= 1.02 && 1.02 <= ratio.high;
        }
        cr_expect(held > 3750 && held < 3850, "%d of 4000 in %zu rounds", held, rounds);
    }
}
