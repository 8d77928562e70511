/* Runs cases in a child process, so that a crash or a hang is a result like any other. */
#ifndef DC_ISOLATE_H
#define DC_ISOLATE_H

#include "src/conform/cases/drive.h"

typedef enum {
    DC_PASSED,
    DC_FAILED,  /* a check did not hold */
    DC_CRASHED, /* a signal, a sanitizer or exit() ended the process */
    DC_HUNG
} dc_ending;

typedef struct {
    dc_ending ending;
    int wait_status;
    dc_case_result result;
} dc_outcome;

/* Cases to run in turn: the tapes if there are any, else those of seeds from `seed` on. */
typedef struct {
    dc_property *property;
    uint64_t count;
    const dc_tape *tapes;
    uint64_t seed;
    const dc_samples *samples;
    unsigned timeout_ms; /* for each case */
    bool silent;         /* drops what the cases print */
    bool finds_leaks;    /* under LeakSanitizer, counts a leak as a crash */
} dc_batch;

typedef struct {
    dc_outcome outcome;
    uint64_t passed, discarded, checks; /* a discarded case counts among those passed */
    unsigned elapsed_ms;
} dc_batch_result;

/* Stops at the first case that does not pass, and leaves its draws in `c`. */
dc_batch_result dc_isolate(dc_case *c, const dc_batch *batch);

#endif
