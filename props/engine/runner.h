/* Runs a property and explains a failure: shrunk, with its draws and the command that replays it.
 */
#ifndef DC_RUNNER_H
#define DC_RUNNER_H

#include "props/engine/samples.h"

typedef struct {
    const dc_property_info *property;
    uint64_t seed, cases;
    uint64_t shrink_budget; /* in attempts */
    uint64_t timeout_ms;    /* for each case */
    bool finds_leaks;
    const char *save_to; /* a directory for a failing case, or else all that ran; may be NULL */
    dc_tape_list corpus, dictionary;
    dc_case *c;
} dc_runner;

/* Loads fuzz/corpus/NAME and fuzz/dictionaries/NAME.dict where they exist, and reads DEVCHECK_SEED,
 * DEVCHECK_CASES, DEVCHECK_SHRINK_BUDGET and DEVCHECK_CASE_TIMEOUT_MS. Exits if one is unsound. */
dc_runner dc_runner_open(const dc_property_info *property);
void dc_runner_close(dc_runner *runner);

/* The value of a setting named `name`. Exits if it is not a whole number. */
uint64_t dc_runner_number(const char *name, const char *text);

/* Each returns whether the property held. */
bool dc_run_tapes(dc_runner *runner, const dc_tape_list *tapes);
bool dc_run_corpus(dc_runner *runner); /* and the empty tape */
bool dc_run_seeds(dc_runner *runner);

/* A test: the corpus, then the seeds. Also fails if those checked nothing, discarded over half of
 * their cases or, from the default seed, missed a declared situation. */
bool dc_run_test(dc_runner *runner);

#endif
