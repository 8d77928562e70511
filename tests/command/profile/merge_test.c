#include <criterion/criterion.h>
#include <stdlib.h>

#include "ref/status.h"
#include "src/command/profile/merge.h"
#include "src/command/profile/shorten.h"

static void add(dc_profile_merge *merge, const char *label, uint64_t calls, int samples,
                double each)
{
    dc_timings timings = {0};
    for (int i = 0; i < samples; i++)
        dc_tally_add(&timings.random, each);
    dc_profile_merge_label(merge, label, calls, &timings);
}

Test(merge, a_ranks_processes_count_as_one)
{
    dc_profile_merge merge = {0};
    dc_profile_merge_process(&merge, 0, 100);
    add(&merge, "all", 100, 10, 5);
    dc_profile_merge_process(&merge, 1, 101);
    add(&merge, "all", 100, 1, 3);
    dc_profile_merge_process(&merge, 1, 102);
    add(&merge, "all", 100, 1, 4);
    add(&merge, "one", 2, 2, 1000);
    dc_profile_merge_finish(&merge);
    const dc_profile_label *one = merge.labels.items[0], *all = merge.labels.items[1];
    cr_expect(all->sum.calls == 300 && all->estimate.total == 1200);
    cr_expect(all->least_ns == 500 && all->most_ns == 700 && all->slowest.rank == 1);
    cr_expect(one->estimate.kind == DC_ESTIMATE_EXACT && one->estimate.total == 2000);
    cr_expect(one->least_ns == 0 && one->most_ns == 2000);
    dc_profile_merge_free(&merge);
}

Test(merge, a_process_with_no_sample_takes_the_others_mean)
{
    dc_profile_merge merge = {0};
    dc_profile_merge_process(&merge, DC_NONE, 100);
    add(&merge, "k", 100, 2, 5);
    dc_profile_merge_process(&merge, DC_NONE, 101);
    add(&merge, "k", 40, 0, 0);
    dc_profile_merge_finish(&merge);
    const dc_profile_label *label = merge.labels.items[0];
    cr_expect(label->estimate.total == 700 && label->least_ns == 500 && label->slowest.pid == 100);
    dc_profile_merge_free(&merge);
}

/* Rank r's calls take a skewed time, with a mean of 1 + r % 4. */
static bool interval_holds(int ranks, int calls, unsigned short seed[3])
{
    dc_estimate_sum job = {0};
    double truth = 0;
    for (int rank = 0; rank < ranks; rank++) {
        dc_timings timings = {0};
        for (int call = 0; call < calls; call++) {
            double u = erand48(seed), time = 3 * u * u * (1 + rank % 4);
            truth += time;
            if (erand48(seed) < 0.1)
                dc_tally_add(&timings.random, time);
        }
        dc_estimate_add_process(&job, (uint64_t)calls, &timings);
    }
    dc_estimate estimate = dc_estimate_of_job(&job);
    cr_assert_eq(estimate.kind, DC_ESTIMATE_INTERVAL);
    cr_assert_lt(estimate.high - estimate.low, 0.35 * truth);
    return estimate.low <= truth && truth <= estimate.high;
}

Test(merge, the_jobs_interval_holds_the_truth)
{
    unsigned short seed[3] = {1, 2, 3};
    int few_large = 0, many_small = 0;
    for (int i = 0; i < 400; i++) {
        few_large += interval_holds(4, 1000, seed);
        many_small += interval_holds(40, 100, seed);
    }
    cr_expect_geq(few_large, 370);
    cr_expect_geq(many_small, 370);
}

Test(shorten, keeps_where_labels_differ)
{
#define START "Kokkos::Impl::ParallelFor<Solver::Detail::Stencil<double, Kokkos::LayoutLeft, "
#define END ", Kokkos::MemoryTraits<0> >, Kokkos::RangePolicy<Kokkos::Cuda> >"
    const char *labels[] = {START "FluxX" END, START "FluxY" END, "axpy",
                            "ééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééx"};
    const char *expected[] = {"Kokkos::Impl::ParallelFor<...FluxX, Kokkos::M...kos::Cuda> >",
                              "Kokkos::Impl::ParallelFor<...FluxY, Kokkos::M...kos::Cuda> >",
                              "axpy", "éééééééééééééééééééééé...ééééééx"};
    for (size_t i = 0; i < DC_COUNT(labels); i++) {
        char *cut = dc_shorten_label(labels, DC_COUNT(labels), i, 60);
        cr_expect_str_eq(cut, expected[i]);
        free(cut);
    }
}
