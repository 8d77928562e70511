/* Kernels that nvcc built. kernels.cu is compiled once for each form that a fat binary can have. */
#ifndef CONTRACT_KERNELS_H
#define CONTRACT_KERNELS_H

#include <stddef.h>

typedef struct {
    char bytes[100];
} odd_argument;

typedef struct {
    double values[1000];
} large_argument; /* past the 4 KiB that a cubin's older records can describe */

typedef struct {
    const void *mixed; /* (int *, char, odd_argument, double) */
    const void *large; /* (int *, large_argument) */
    const void *none;  /* () */
    const void *table; /* __constant__ int[64] */
    void (*launch_none)(void *stream);
} kernel_set;

#ifdef __cplusplus
extern "C" {
#endif
kernel_set plain_kernels(void), packed_kernels(void), quickly_packed_kernels(void),
    ptx_kernels(void);
#ifdef __cplusplus
}
#endif

#endif
