#include "props/engine/runner.h"

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "props/engine/explain.h"
#include "props/engine/isolate.h"
#include "src/conform/cases/shrink.h"

#define DEFAULT_SEED 1
#define SHRINK_PATIENCE_MS 30000
#define SHORTEST_TIMEOUT_MS 250

uint64_t dc_runner_number(const char *name, const char *text)
{
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno)
        errx(2, "%s must be a whole number, not '%s'", name, text);
    return number;
}

static uint64_t setting(const char *variable, uint64_t otherwise)
{
    const char *text = getenv(variable);
    return text && *text ? dc_runner_number(variable, text) : otherwise;
}

dc_runner dc_runner_open(const dc_property_info *property)
{
    dc_runner runner = {.property = property,
                        .seed = setting("DEVCHECK_SEED", DEFAULT_SEED),
                        .cases = setting("DEVCHECK_CASES", property->cases),
                        .shrink_budget = setting("DEVCHECK_SHRINK_BUDGET", 20000),
                        .timeout_ms = setting("DEVCHECK_CASE_TIMEOUT_MS", 20000),
                        .c = dc_case_new()};
    if (!runner.c)
        err(2, "%s", property->name);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "fuzz/corpus/%s", property->name);
    if (access(path, F_OK) == 0 && !dc_tapes_load(&runner.corpus, path))
        exit(2);
    snprintf(path, sizeof path, "fuzz/dictionaries/%s.dict", property->name);
    if (access(path, F_OK) == 0 && !dc_tapes_load_dictionary(&runner.dictionary, path))
        exit(2);
    return runner;
}

void dc_runner_close(dc_runner *runner)
{
    dc_tapes_free(&runner->corpus);
    dc_tapes_free(&runner->dictionary);
    dc_case_free(runner->c);
}

static dc_batch batch_of(const dc_runner *runner, const dc_tape *tapes, uint64_t count)
{
    return (dc_batch){.property = runner->property->run,
                      .count = count,
                      .tapes = tapes,
                      .timeout_ms = (unsigned)runner->timeout_ms,
                      .finds_leaks = runner->finds_leaks};
}

typedef struct {
    const dc_runner *runner;
    dc_outcome original;
    unsigned spent_ms;
} failure_search;

static bool same_failure(dc_outcome a, dc_outcome b)
{
    if (a.ending != b.ending || a.wait_status != b.wait_status)
        return false;
    return a.ending != DC_FAILED ||
           (a.result.line == b.result.line && !strcmp(a.result.file, b.result.file));
}

static bool fails_alike(dc_tape *candidate, void *context)
{
    failure_search *search = context;
    if (search->spent_ms > SHRINK_PATIENCE_MS)
        return false;
    dc_batch batch = batch_of(search->runner, candidate, 1);
    batch.silent = true;
    batch.finds_leaks &= search->original.ending == DC_CRASHED;
    /* Each gain on a hang costs a whole time-out. The result is run again with the full one. */
    if (search->original.ending == DC_HUNG && batch.timeout_ms > SHORTEST_TIMEOUT_MS)
        batch.timeout_ms = SHORTEST_TIMEOUT_MS;
    dc_batch_result run = dc_isolate(search->runner->c, &batch);
    search->spent_ms += run.elapsed_ms;
    *candidate = dc_case_tape(search->runner->c);
    return same_failure(run.outcome, search->original);
}

/* Leaves in the runner's case the simplest tape that fails as the one now in it does. False if that
 * does not fail alike when it runs alone. */
static bool shrink(const dc_runner *runner, dc_outcome outcome)
{
    dc_tape failing = dc_case_tape(runner->c);
    failure_search search = {runner, outcome, 0};
    dc_shrunk shrunk = dc_shrink(failing, fails_alike, &search, runner->shrink_budget);
    if (!shrunk.bytes)
        err(2, "shrinking");
    dc_batch batch = batch_of(runner, &(dc_tape){shrunk.bytes, shrunk.size, 0}, 1);
    batch.silent = true;
    bool repeats = same_failure(dc_isolate(runner->c, &batch).outcome, outcome);
    if (repeats)
        fprintf(stderr, "  shrunk from %zu to %zu bytes in %zu attempts\n", failing.size,
                shrunk.size, shrunk.attempts);
    free(shrunk.bytes);
    return repeats;
}

static char *save(const dc_runner *runner)
{
    char *path = runner->save_to ? dc_tape_save(dc_case_tape(runner->c), runner->save_to) : NULL;
    if (runner->save_to && !path)
        exit(2);
    return path;
}

/* `origin` is what to give the replay program to run the case as it was found. */
static void explain(const dc_runner *runner, dc_outcome outcome, const char *origin)
{
    const char *name = runner->property->name;
    dc_explain_outcome(stderr, name, outcome);
    fprintf(stderr, "  found in: %s\n", origin);
    if (runner->shrink_budget > 0 && !shrink(runner, outcome)) {
        fputs("  not shrunk: it does not fail alike each time that it runs alone\n", stderr);
        dc_explain_replay(stderr, name, NULL, origin);
        return;
    }
    dc_explain_draws(stderr, runner->c);
    char *saved = save(runner);
    if (saved)
        fprintf(stderr, "  saved as: %s\n", saved);
    dc_explain_replay(stderr, name, runner->c, saved ? saved : origin);
    free(saved);
}

static bool run_tape(const dc_runner *runner, dc_tape tape, const char *origin)
{
    dc_batch batch = batch_of(runner, &tape, 1);
    dc_outcome outcome = dc_isolate(runner->c, &batch).outcome;
    if (outcome.ending == DC_PASSED)
        free(save(runner));
    else
        explain(runner, outcome, origin);
    return outcome.ending == DC_PASSED;
}

bool dc_run_tapes(dc_runner *runner, const dc_tape_list *tapes)
{
    /* One child for all is quick; only to save or to blame does each get its own. */
    dc_batch all = batch_of(runner, tapes->tapes, tapes->count);
    all.silent = true;
    if (tapes->count > 1 && !runner->save_to &&
        dc_isolate(runner->c, &all).outcome.ending == DC_PASSED)
        return true;
    for (size_t i = 0; i < tapes->count; i++)
        if (!run_tape(runner, tapes->tapes[i], tapes->origins[i]))
            return false;
    if (tapes->count <= 1 || runner->save_to)
        return true;
    fprintf(stderr, "%s: tapes that pass alone fail together: it keeps state between cases\n",
            runner->property->name);
    return false;
}

bool dc_run_corpus(dc_runner *runner)
{
    return run_tape(runner, (dc_tape){0}, "--tape=") && dc_run_tapes(runner, &runner->corpus);
}

static dc_batch_result run_seeds(const dc_runner *runner, uint64_t first, uint64_t count)
{
    dc_samples samples = {runner->dictionary.tapes, runner->corpus.tapes, runner->dictionary.count,
                          runner->corpus.count};
    dc_batch batch = batch_of(runner, NULL, count);
    batch.seed = first;
    batch.samples = &samples;
    dc_batch_result run = dc_isolate(runner->c, &batch);
    if (run.outcome.ending != DC_PASSED) {
        char origin[64];
        snprintf(origin, sizeof origin, "--seed %" PRIu64 " --cases %" PRIu64, first,
                 run.passed + 1);
        explain(runner, run.outcome, origin);
    }
    return run;
}

bool dc_run_seeds(dc_runner *runner)
{
    uint64_t step = runner->save_to ? 1 : runner->cases;
    for (uint64_t done = 0; done < runner->cases; done += step) {
        if (run_seeds(runner, runner->seed + done, step).outcome.ending != DC_PASSED)
            return false;
        free(save(runner));
    }
    return true;
}

bool dc_run_test(dc_runner *runner)
{
    if (!dc_run_corpus(runner))
        return false;
    dc_batch_result run = run_seeds(runner, runner->seed, runner->cases);
    if (run.outcome.ending != DC_PASSED)
        return false;
    /* Other seeds, or fewer, may miss a rare situation with nothing wrong. */
    bool as_written = runner->seed == DEFAULT_SEED && runner->cases >= runner->property->cases;
    const char *name = runner->property->name;
    const char *unreached = as_written ? dc_case_unreached(runner->c) : NULL;
    if (run.checks == 0)
        fprintf(stderr, "%s: no case checked anything\n", name);
    else if (run.discarded > run.passed / 2)
        fprintf(stderr, "%s: %" PRIu64 " of %" PRIu64 " cases were discarded\n", name,
                run.discarded, run.passed);
    else if (unreached)
        fprintf(stderr, "%s: no case reached \"%s\"\n", name, unreached);
    else
        return true;
    return false;
}
