/* The statistics of a paired benchmark. Pure. */
#ifndef BENCH_RATIO_H
#define BENCH_RATIO_H

#include <stddef.h>

/* Sorts the values. */
double bench_median(double *values, size_t count);

typedef struct {
    double mean, low, high;
} bench_ratio;

/* The geometric mean of two or more independent ratios, and Student's 95% interval for it. */
bench_ratio bench_ratio_of(const double *ratios, size_t count);

#endif
