/* A random Kokkos program: instances come and go, and the tour's operations are called on them. */
#ifndef TOUR_FUZZER_PROGRAM_H
#define TOUR_FUZZER_PROGRAM_H

#include <stdio.h>

#include "gpu_tests/tour/start.h"
#include "src/conform/cases/case.h"

#define PROGRAM_STEPS_MAX 64

typedef enum {
    STEP_CALL,
    STEP_MAKE,      /* an instance on a new stream */
    STEP_PARTITION, /* an instance from partition_space() */
    STEP_FREE
} step_kind;

/* Instances are numbered as they are made, and 0 is the default one. */
typedef struct {
    step_kind kind;
    size_t instance; /* that is called on, partitioned or freed */
    size_t made;
    size_t operation;
    int device; /* of a new stream, or the current one in a call; as for started_device() */
    bool in_new_thread;
} program_step;

typedef struct {
    size_t count;
    program_step steps[PROGRAM_STEPS_MAX];
} program;

void program_draw(dc_case *c, program *out);

/* `instances` has room for PROGRAM_STEPS_MAX + 1, and starts with the default one. */
void program_play_step(const program_step *step, const started_kokkos *kokkos,
                       tour_instance **instances);

/* As statements of C++, in the words of backend.hpp and operations/. */
void program_print(FILE *out, const program *drawn, const started_kokkos *kokkos);

#endif
