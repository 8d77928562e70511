#include "gpu_tests/tour/fuzzer/campaign.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "gpu_tests/tour/fuzzer/properties.h"
#include "props/engine/isolate.h"
#include "src/base/system/file.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"
#include "src/conform/cases/shrink.h"

#define CASE_TIMEOUT_MS 60000
#define SHRINK_BUDGET 1500
#define SETTINGS_SHARE 0.1 /* of the time */

typedef struct {
    const dc_property_info *property;
    dc_case *c;
    dc_outcome failure;
    uint64_t cases, checks;
    double seconds, cpu_seconds;
} trial;

static trial trial_of(const dc_property_info *property)
{
    trial fresh = {.property = property, .c = dc_case_new()};
    if (!fresh.c)
        errx(2, "out of memory");
    return fresh;
}

/* In a process of its own, where Kokkos has no past. */
static dc_outcome play_alone(const trial *t, dc_tape tape, bool shown)
{
    properties_show_cases = shown;
    dc_batch one = {.property = t->property->run,
                    .count = 1,
                    .tapes = &tape,
                    .timeout_ms = CASE_TIMEOUT_MS,
                    .silent = !shown};
    return dc_isolate(t->c, &one).outcome;
}

static bool fails_alike(dc_tape *candidate, void *context)
{
    const trial *t = context;
    dc_outcome outcome = play_alone(t, *candidate, false);
    return outcome.ending == t->failure.ending && outcome.wait_status == t->failure.wait_status &&
           outcome.result.condition == t->failure.result.condition;
}

static void print_ending(dc_outcome outcome)
{
    if (outcome.ending == DC_HUNG)
        puts("  It hangs.");
    else if (outcome.ending == DC_CRASHED && WIFSIGNALED(outcome.wait_status))
        printf("  It ends with a signal: %s.\n", strsignal(WTERMSIG(outcome.wait_status)));
    else if (outcome.ending == DC_CRASHED)
        printf("  It exits with status %d.\n", WEXITSTATUS(outcome.wait_status));
}

/* Returns the exit status. */
static int shrink_and_show(trial *t, dc_tape failing)
{
    /* A case that exits with 2 or 3 cannot be judged here, whatever it holds, and says why. */
    int status = WIFEXITED(t->failure.wait_status) ? WEXITSTATUS(t->failure.wait_status) : 0;
    if (status == 2 || status == 3) {
        dc_say("the fuzzer could not judge this Kokkos; `gpu_tests --tour` may say why");
        return status;
    }
    /* The tape may be a view of the case, which the next attempt writes over. */
    dc_shrunk original = dc_shrink(failing, fails_alike, t, 0);
    dc_tape kept = {original.bytes, original.size, 0};
    if (!original.bytes)
        errx(2, "out of memory");
    if (!fails_alike(&kept, t)) {
        printf("\nFAILED: %s, in case %" PRIu64 " of this seed. That case passes alone, so it "
               "failed for what\nearlier ones had left in its process.\n",
               t->property->name, t->cases + 1);
        print_ending(t->failure);
        free(original.bytes);
        return 1;
    }
    /* A hang costs its whole timeout at every attempt. */
    size_t budget = t->failure.ending == DC_HUNG ? 0 : SHRINK_BUDGET;
    dc_shrunk shrunk = dc_shrink(kept, fails_alike, t, budget);
    if (!shrunk.bytes)
        errx(2, "out of memory");
    printf("\nFAILED: %s, shrunk in %zu attempts to\n\n", t->property->name, shrunk.attempts);
    print_ending(play_alone(t, (dc_tape){shrunk.bytes, shrunk.size, 0}, true));
    free(shrunk.bytes);
    free(original.bytes);
    return 1;
}

static double cpu_seconds_of_children(void)
{
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

/* The cases of a batch share a process, so that Kokkos starts seldom and also grows old. */
static bool batch_passes(trial *t, uint64_t seed)
{
    double cpu_before = cpu_seconds_of_children();
    dc_batch batch = {.property = t->property->run,
                      .count = t->property->cases,
                      .seed = seed + t->cases,
                      .timeout_ms = CASE_TIMEOUT_MS};
    dc_batch_result result = dc_isolate(t->c, &batch);
    t->cases += result.passed;
    t->checks += result.checks;
    t->seconds += result.elapsed_ms / 1e3;
    t->cpu_seconds += cpu_seconds_of_children() - cpu_before;
    t->failure = result.outcome;
    return result.outcome.ending == DC_PASSED;
}

int campaign_run(uint64_t seconds, uint64_t seed)
{
    trial programs = trial_of(&dc_property_kokkos_programs);
    trial settings = trial_of(&dc_property_kokkos_settings);
    printf("Fuzzing with --seed %" PRIu64 "\n", seed);
    for (double spent = 0; spent < (double)seconds || settings.cases == 0;) {
        trial *next = settings.seconds < SETTINGS_SHARE * spent ? &settings : &programs;
        bool passed = batch_passes(next, seed);
        spent = programs.seconds + settings.seconds;
        dc_progress("%.0f s, %" PRIu64 " operations", spent, programs.checks);
        if (!passed) {
            dc_progress_clear();
            return shrink_and_show(next, dc_case_tape(next->c));
        }
    }
    dc_progress_clear();
    printf("%" PRIu64 " programs of %" PRIu64 " operations in all, %.0f to a CPU second, showed "
           "no new defect.\n%" PRIu64 " launches took the device that the reference names, or "
           "stopped where it says.\n",
           programs.cases, programs.checks, (double)programs.checks / programs.cpu_seconds,
           settings.checks);
    return 0;
}

int campaign_replay(const char *property, const char *path)
{
    trial t = trial_of(strcmp(property, "settings") ? &dc_property_kokkos_programs
                                                    : &dc_property_kokkos_settings);
    size_t size;
    char *bytes = dc_file_read(path, &size);
    if (!bytes)
        return 2;
    dc_tape tape = {(const uint8_t *)bytes, size, 0};
    t.failure = play_alone(&t, tape, false);
    int status = t.failure.ending == DC_PASSED ? 0 : shrink_and_show(&t, tape);
    if (status == 0)
        printf("'%s' passes.\n", dc_shown(path).text);
    free(bytes);
    return status;
}
