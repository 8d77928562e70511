/* What a driver sees of the engine: start a case, hand it to a property, read what happened.
 *
 *     dc_case *c = dc_case_new();
 *     dc_case_generate(c, seed, NULL);
 *     generate_something(c);
 *     dc_tape tape = dc_case_tape(c);
 *
 * What a case records is in shared memory, so a parent can read what its child drew before it
 * crashed. For the same reason two processes must not use one case at the same time. */
#ifndef DC_DRIVE_H
#define DC_DRIVE_H

#include "src/conform/cases/case.h"
#include "src/conform/cases/tape.h"

/* What a seeded dc_draw_rest builds its text from. */
typedef struct {
    const dc_tape *tokens, *corpus;
    size_t token_count, corpus_count;
} dc_samples;

typedef struct {
    uint64_t checks;
    bool discarded;
    const char *file, *condition; /* of the first check that failed; NULL if none did */
    int line;
} dc_case_result;

/* NULL if memory is short. One case can be started any number of times. */
dc_case *dc_case_new(void);
void dc_case_free(dc_case *c);

/* Starts a case that draws from `tape`, which must stay as it is until the last draw. */
void dc_case_play(dc_case *c, dc_tape tape);

/* Starts a case that invents its draws, the same ones on every machine. `samples` may be NULL. */
void dc_case_generate(dc_case *c, uint64_t seed, const dc_samples *samples);

/* The draws so far, each reduced to its range; playing them gives the same case. The view lasts
 * until the case is started again. */
dc_tape dc_case_tape(const dc_case *c);

/* The name of word `index` of that tape, or of its text if `index` is the number of words. NULL if
 * there is no such draw. */
const char *dc_case_draw_name(const dc_case *c, size_t index);

dc_case_result dc_case_judged(const dc_case *c);

/* A situation that seeded cases have declared and none has reached; NULL if there is none. */
const char *dc_case_unreached(const dc_case *c);

#endif
