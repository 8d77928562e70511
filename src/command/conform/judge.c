#include "src/command/conform/judge.h"

#include <inttypes.h>

#include "src/base/text/escape.h"
#include "src/command/conform/judge_chain.h"
#include "src/command/conform/output.h"
#include "src/command/conform/stage.h"

#define FEWEST_ROUNDS_FOR_LEAK 1024
#define SMALLEST_LEAK 4096 /* bytes over a quarter of the rounds */

typedef struct {
    char text[80];
} short_text;

static short_text place_of_stop(const dc_trace *trace)
{
    short_text place;
    snprintf(place.text, sizeof place.text, "%s",
             trace->phase == DC_LOADING   ? "while it is loaded"
             : trace->phase == DC_EXITING ? "as the program exits"
                                          : "between callbacks");
    for (size_t i = 0; i < DC_LANES; i++) {
        uint32_t callback = trace->lanes[i].inside - 1;
        if (callback < DC_CALLBACK_COUNT)
            snprintf(place.text, sizeof place.text, "in %s", dc_callback_names[callback]);
    }
    return place;
}

static short_text name_of_signal(int number)
{
    static const char *const names[] = {
        [SIGSEGV] = "SIGSEGV", [SIGBUS] = "SIGBUS",   [SIGFPE] = "SIGFPE",
        [SIGILL] = "SIGILL",   [SIGABRT] = "SIGABRT", [SIGTRAP] = "SIGTRAP"};
    short_text name;
    if ((size_t)number < DC_COUNT(names) && names[number])
        snprintf(name.text, sizeof name.text, "%s", names[number]);
    else
        snprintf(name.text, sizeof name.text, "signal %d (%s)", number, strsignal(number));
    return name;
}

static dc_failure *judge_signal(const dc_supervisor *s, const char *place,
                                dc_trial_outcome *outcome)
{
    short_text name = name_of_signal(s->code), site = {""};
    const char *cause = s->trace->stack_overflowed ? DC_STACK_OVERFLOW : name.text;
    if (s->trace->crash_site)
        snprintf(site.text, sizeof site.text, ", at offset %#" PRIx64, s->trace->crash_site);
    dc_failure *failure = dc_outcome_fail(outcome, DC_RULE_TOOL_CRASH, cause,
                                          "the tool dies of %s %s%s", cause, place, site.text);
    failure->site = s->trace->crash_site;
    for (const char *c = place; !s->trace->crash_site && *c; c++)
        failure->site = failure->site * 31 + (unsigned char)*c; /* the callback must do instead */
    return failure;
}

static dc_failure *judge_exit(const dc_supervisor *s, const dc_scenario *scenario,
                              const char *place, dc_trial_outcome *outcome)
{
    bool at_start = s->trace->phase <= DC_STARTING;
    if (at_start && (scenario->trial_setting || scenario->listing == DC_LISTED_ALONE ||
                     scenario->asks_for_help))
        return NULL; /* to refuse a bad set-up before any work is lost is fair */
    dc_failure *failure =
        dc_outcome_fail(outcome, DC_RULE_TOOL_CRASH, at_start ? "exit at start" : "exit",
                        "the tool ends the program with status %d %s", s->code, place);
    if (at_start && scenario->listing == DC_LISTED_BY_FLAG)
        failure->severity = DC_WARNING;
    return failure;
}

static dc_failure *judge_limit(const dc_supervisor *s, const dc_scenario *scenario,
                               const char *place, dc_trial_outcome *outcome)
{
    bool is_large = dc_scenario_is_large(scenario);
    if (s->ending == DC_SPINS || s->ending == DC_BLOCKS)
        return dc_outcome_fail(outcome, DC_RULE_TOOL_HANG, s->ending == DC_SPINS ? "spin" : "block",
                               "the tool is stuck %s, %s", place,
                               s->ending == DC_SPINS ? "busy" : "asleep");
    if (s->ending == DC_FLOODS && !is_large)
        return dc_outcome_fail(outcome, DC_RULE_TOOL_HANG, "flood",
                               "the tool writes more than %d MiB %s", DC_FILE_LIMIT_MIB, place);
    if (s->ending == DC_OUT_OF_MEMORY && (!is_large || scenario->watch == DC_WATCH_MEMORY))
        return dc_outcome_fail(outcome, DC_RULE_TOOL_LEAK, "growth",
                               "the tool takes more than %d MiB", DC_MEMORY_LIMIT_MIB);
    outcome->abandoned = s->ending == DC_FLOODS          ? "output"
                         : s->ending == DC_OUT_OF_MEMORY ? "memory"
                                                         : "time";
    return NULL;
}

/* Returns whether the run came to its proper end. */
static bool judge_ending(const dc_supervisor *s, const dc_scenario *scenario,
                         dc_trial_outcome *outcome)
{
    outcome->checked[DC_RULE_TOOL_CRASH] = outcome->checked[DC_RULE_TOOL_HANG] = true;
    if (s->ending == DC_EXITED && s->code == 0 && s->trace->phase == DC_EXITING)
        return true;
    short_text place = place_of_stop(s->trace);
    dc_failure *failure = s->ending == DC_SIGNALLED ? judge_signal(s, place.text, outcome)
                          : s->ending == DC_EXITED  ? judge_exit(s, scenario, place.text, outcome)
                                                    : judge_limit(s, scenario, place.text, outcome);
    char line[DC_QUOTE_MAX];
    dc_output_last_line(s->directory, line);
    if (failure && line[0])
        snprintf(failure->evidence, sizeof failure->evidence, "its last words: %s", line);
    return false;
}

static void judge_host(const dc_trace *trace, dc_trial_outcome *outcome)
{
    static const char *const changes[DC_HOST_PARTS] = {
        [DC_HOST_RAND] = "the numbers that rand() gives the application",
        [DC_HOST_LOCALE] = "the application's locale",
        [DC_HOST_DIRECTORY] = "the application's working directory",
        [DC_HOST_SIGNALS] = "the application's signal handlers"};
    outcome->checked[DC_RULE_TOOL_CHANGES_HOST] = trace->phase >= DC_FINALIZING;
    for (dc_host_part part = 0; part < DC_HOST_PARTS; part++)
        if (trace->host_changed[part])
            dc_outcome_fail(outcome, DC_RULE_TOOL_CHANGES_HOST, changes[part],
                            "the tool changes %s", changes[part]);
}

static void judge_json(const dc_supervisor *s, dc_trial_outcome *outcome)
{
    dc_json_survey survey = dc_output_check_json(s->directory);
    outcome->checked[DC_RULE_TOOL_BAD_OUTPUT] = survey.files > 0;
    if (!survey.name[0])
        return;
    dc_failure *failure = dc_outcome_fail(outcome, DC_RULE_TOOL_BAD_OUTPUT, "json",
                                          "the tool writes '%s', which is not JSON", survey.name);
    snprintf(failure->evidence, sizeof failure->evidence, "%s", survey.error);
}

/* A leak grows twice as much over the last half as over the quarter before, also in a table that
 * doubles; a cache that fills up does not. */
static void judge_memory(const dc_trace *trace, dc_trial_outcome *outcome)
{
    const uint64_t *marks = trace->memory;
    if (trace->memory_rounds < FEWEST_ROUNDS_FOR_LEAK || !marks[0])
        return;
    outcome->checked[DC_RULE_TOOL_LEAK] = true;
    int64_t early = (int64_t)(marks[1] - marks[0]), late = (int64_t)(marks[2] - marks[1]);
    if (early >= SMALLEST_LEAK && late >= early + early / 4)
        dc_outcome_fail(outcome, DC_RULE_TOOL_LEAK, "growth",
                        "memory grows by %.1f bytes with each round of these calls",
                        (double)late * 2 / trace->memory_rounds);
}

static uint64_t repeated_ids(const dc_trace *trace, bool *from_a_counter)
{
    uint64_t lowest = UINT64_MAX, highest = 0, repeated = 0, begins = 0;
    for (const dc_lane *lane = trace->lanes; lane < trace->lanes + DC_LANES; lane++) {
        lowest = lane->ids && lane->lowest_id < lowest ? lane->lowest_id : lowest;
        highest = lane->highest_id > highest ? lane->highest_id : highest;
        repeated += lane->repeated_ids;
    }
    for (dc_call call = 0; call < DC_CALL_COUNT; call++)
        begins += dc_trace_raised(trace, dc_begin_of(call));
    *from_a_counter = highest - lowest < begins;
    return repeated;
}

/* A tool may reuse ids. It races if it counts them up faultlessly while threads keep apart. */
static bool judge_ids(dc_supervisor *s, const dc_scenario *scenario, dc_trial_outcome *outcome)
{
    bool from_a_counter;
    uint64_t repeated = repeated_ids(s->trace, &from_a_counter);
    if (!repeated || !from_a_counter || scenario->order != DC_TOGETHER)
        return true;
    dc_scenario control = *scenario;
    control.order = DC_APART;
    control.repeats = outcome->rounds - 1;
    if (!dc_supervisor_run(s, &control))
        return false;
    if (s->trace->phase == DC_EXITING && !repeated_ids(s->trace, &from_a_counter) && from_a_counter)
        dc_outcome_fail(outcome, DC_RULE_TOOL_RACE, "ids",
                        "the tool's counter gives kernels an id that it has given before");
    return true;
}

static size_t count_of(const dc_mentions *mentions, const dc_mention *wanted)
{
    for (const dc_mention *m = mentions->of; m < mentions->of + mentions->count; m++)
        if (m->number == wanted->number && m->called_id == wanted->called_id)
            return m->count;
    return 0;
}

/* Only what the tool prints more often than in a run with no kernel speaks of the kernel. */
static bool judge_devices(dc_supervisor *s, const dc_scenario *scenario, dc_trial_outcome *outcome)
{
    const dc_step *kernel = &scenario->program.steps[0];
    dc_mentions printed, anyway;
    dc_output_find_devices(s->directory, &printed);
    if (!printed.count || scenario->program.count != 2 || kernel->kind != DC_STEP_BEGIN)
        return true;
    bool saw_fences = s->trace->exports & DC_ONLY(DC_ON_begin_fence) &&
                      dc_trace_raised(s->trace, DC_ON_begin_fence);
    dc_scenario control = *scenario;
    control.program.count = 0;
    if (!dc_supervisor_run(s, &control))
        return false;
    dc_output_find_devices(s->directory, &anyway);
    const dc_mention *wrong = NULL;
    for (const dc_mention *m = printed.of; m < printed.of + printed.count; m++) {
        bool is_whole_word = m->called_id && (m->number == kernel->devid ||
                                              (saw_fences && !(m->number & DC_BELOW_TYPE)));
        if (m->count <= count_of(&anyway, m) || is_whole_word)
            continue;
        if (m->number == kernel->truth.device)
            outcome->checked[DC_RULE_TOOL_MISDECODES] = true;
        else if ((m->number || !saw_fences) && (!wrong || m->number == kernel->devid))
            wrong = m; /* a fence's word does say device 0 */
    }
    if (!wrong)
        return true;
    outcome->checked[DC_RULE_TOOL_MISDECODES] = true;
    dc_failure *failure = dc_outcome_fail(
        outcome, DC_RULE_TOOL_MISDECODES, "device",
        "the tool prints device %" PRIu64 " for a kernel on %s device %u", wrong->number,
        dc_devid_type_name(kernel->truth.type), kernel->truth.device);
    snprintf(failure->evidence, sizeof failure->evidence, "it prints: %s", wrong->line);
    return true;
}

static void explain_load_error(const char *path, const char *error)
{
    size_t length = strlen(path);
    bool names_tool = !strncmp(error, path, length) && !strncmp(error + length, ": ", 2);
    const char *problem = strstr(error, "undefined symbol") ? "has unresolved symbols"
                          : names_tool ? "is not a shared library for this machine"
                                       : "needs a library that does not load";
    dc_say("'%s' %s: %s", dc_shown(path).text, problem,
           dc_shown(error + (names_tool ? length + 2 : 0)).text);
}

bool dc_judge_scenario(dc_supervisor *supervisor, const dc_scenario *scenario,
                       dc_trial_outcome *out)
{
    if (!dc_supervisor_run(supervisor, scenario))
        return false;
    const dc_trace *trace = supervisor->trace;
    if (trace->load_error[0]) {
        explain_load_error(supervisor->subject.path, trace->load_error);
        return false;
    }
    *out = (dc_trial_outcome){
        .phase = trace->phase, .exports = trace->exports, .chains = trace->chains};
    for (size_t i = 0; i < DC_LANES; i++)
        out->rounds = trace->lanes[i].rounds > out->rounds ? trace->lanes[i].rounds : out->rounds;
    bool finished = judge_ending(supervisor, scenario, out);
    judge_host(trace, out);
    dc_judge_pairing(trace, out);
    if (!finished)
        return true;
    out->checked[DC_RULE_TOOL_RACE] = scenario->order == DC_TOGETHER;
    if (scenario->watch == DC_WATCH_MEMORY)
        judge_memory(trace, out);
    else
        judge_json(supervisor, out);
    if (scenario->watch == DC_WATCH_FORWARDING && trace->chains)
        dc_judge_forwarding(scenario, trace, out);
    return scenario->watch == DC_WATCH_IDS       ? judge_ids(supervisor, scenario, out)
           : scenario->watch == DC_WATCH_DEVICES ? judge_devices(supervisor, scenario, out)
                                                 : true;
}
