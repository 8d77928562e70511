/* The tour of Kokkos's operations, and the fuzzer that draws programs from them. */
#ifndef GPU_TESTS_TOUR_H
#define GPU_TESTS_TOUR_H

#include "gpu_tests/driver/checks.h"

/* Each may be NULL. */
typedef struct {
    const char *program;   /* tour_kokkos */
    const char *operation; /* the only one to play */
    const char *known;     /* the list of known defects, in the place of the release's own */
    const char *source;    /* Kokkos's source tree */
    const char *out;       /* where to keep the run directory */
    const char *stored;    /* one that was kept, to judge in the place of a new run */
    const char *json;
} tour_options;

dc_exit tour_run(const setup *node, const tour_options *chosen);

/* Becomes that command, in an environment that names the known defects of the tour's Kokkos. */
_Noreturn void tour_become_fuzzer(const tour_options *chosen, const char *const *words);

#endif
