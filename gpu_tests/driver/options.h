/* The command line of gpu_tests. */
#ifndef GPU_TESTS_OPTIONS_H
#define GPU_TESTS_OPTIONS_H

#include "gpu_tests/driver/tour.h"

typedef enum {
    TEST_SCENARIOS,
    TIME_LAUNCHES,
    TOUR,
    FUZZ,
    FUZZ_WITH_ENGINE,
    REPLAY_PROGRAM,
    REPLAY_SETTINGS
} task;

typedef struct {
    task task;
    const char *task_option, *task_value; /* as they were given */
    setup node;
    dc_rule defect;
    const char *kokkos;    /* the program that was built against it, or NULL */
    const char *scenarios; /* the directory of those for CUDA and HIP, or NULL */
    tour_options tour;
    const char *seed; /* or NULL */
    char **engine;    /* its command */
} options;

/* Refuses what it cannot read, and options that do not go together. */
options options_read(int argc, char **argv);

#endif
