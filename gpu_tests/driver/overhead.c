/* Runs with and without the checker take turns, so that drift falls on both alike. */
#include <stdlib.h>

#include "gpu_tests/driver/checks.h"

#define ROUNDS 7
#define LAUNCHES "100000"
#define TARGET 1.15

/* Nanoseconds per launch, or 0 after a failure has been tallied. */
static double time_launches(const setup *node, const char *program, bool checked)
{
    const char *const *words = LIST(node->devcheck, "run", "--require", "device-mismatch", "--",
                                    program, ("--time=" LAUNCHES));
    while (!checked && *words != program)
        words++;
    child ran = child_run(NULL, words);
    json_int_t time = ran.status ? 0 : number_at(child_record(&ran, "time"), "nanoseconds");
    if (time == 0) {
        tally(false, "the launches are timed %s", checked ? "before a witness" : "with no tool");
        tally_explain(&ran);
    }
    child_free(&ran);
    return (double)time;
}

static int compare(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double sort_for_median(double values[ROUNDS])
{
    qsort(values, ROUNDS, sizeof *values, compare);
    return values[ROUNDS / 2];
}

void check_overhead(const setup *node, const char *program)
{
    double times[2][ROUNDS], ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        for (int turn = 0; turn < 2; turn++) {
            bool checked = (round + turn) % 2;
            times[checked][round] = time_launches(node, program, checked);
            if (times[checked][round] == 0)
                return;
        }
        ratios[round] = times[true][round] / times[false][round];
    }
    double ratio = sort_for_median(ratios);
    tally(ratio <= TARGET,
          "%.0f ns a launch with the checker, %.0f ns with no tool: %.3f times (%.3f to %.3f in %d "
          "rounds of " LAUNCHES "); at most %.2f",
          sort_for_median(times[true]), sort_for_median(times[false]), ratio, ratios[0],
          ratios[ROUNDS - 1], ROUNDS, TARGET);
}
