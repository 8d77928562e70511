/* Kernels that take a functor in each of the ways that Kokkos passes one. */
#ifndef TESTS_KERNELS_H
#define TESTS_KERNELS_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int flag;
    char filling[2000];
    double *data;
} functor;

typedef struct {
    const void *by_value;           /* (char, functor, int, double *) */
    const void *by_constant_memory; /* (), and reads constant_functor */
    const void *by_global_memory;   /* (const functor *) */
    const void *constant_functor;
} test_kernels;

const test_kernels *kernels(void);

#ifdef __cplusplus
}
#endif
#endif
