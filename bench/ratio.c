#include "bench/ratio.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* The 97.5% point: from the table while its series is poor. */
static double student_t(size_t freedom)
{
    static const double table[] = {0, 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306};
    double n = (double)freedom;
    return freedom < sizeof table / sizeof *table
               ? table[freedom]
               : 1.95996 + (2.3723 + (2.8225 + 2.5558 / n) / n) / n;
}

bench_ratio bench_ratio_of(const double *ratios, size_t count)
{
    double n = (double)count, mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += log(ratios[i]) / n;
    for (size_t i = 0; i < count; i++)
        squares += pow(log(ratios[i]) - mean, 2);
    double margin = student_t(count - 1) * sqrt(squares / (n - 1) / n);
    return (bench_ratio){exp(mean), exp(mean - margin), exp(mean + margin)};
}
