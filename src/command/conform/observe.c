#include "src/command/conform/observe.h"

#include "src/base/text/escape.h"
#include "src/base/text/format.h"
#include "src/base/text/terminal.h"

_Static_assert(DC_CALLBACK_COUNT == DC_TRIAL_CALLBACKS, "a trial has a row for each callback");

/* The texts behind a trial's numbers, which the next run would overwrite. */
typedef struct {
    dc_json_survey json;
    dc_mentions mentions;
} quotes;

static void describe_scenario(const dc_scenario *scenario, dc_trial *trial)
{
    static const dc_trial_role roles[DC_CALLBACK_COUNT] = {
        [DC_ON_begin_parallel_for] = DC_ROLE_KERNEL_BEGIN,
        [DC_ON_end_parallel_for] = DC_ROLE_KERNEL_END,
        [DC_ON_begin_parallel_reduce] = DC_ROLE_KERNEL_BEGIN,
        [DC_ON_end_parallel_reduce] = DC_ROLE_KERNEL_END,
        [DC_ON_begin_parallel_scan] = DC_ROLE_KERNEL_BEGIN,
        [DC_ON_end_parallel_scan] = DC_ROLE_KERNEL_END,
        [DC_ON_begin_fence] = DC_ROLE_FENCE_BEGIN,
        [DC_ON_end_fence] = DC_ROLE_FENCE_END,
        [DC_ON_push_profile_region] = DC_ROLE_OTHER_BEGIN,
        [DC_ON_begin_deep_copy] = DC_ROLE_OTHER_BEGIN,
        [DC_ON_start_profile_section] = DC_ROLE_OTHER_BEGIN,
        [DC_ON_begin_context] = DC_ROLE_OTHER_BEGIN};
    const dc_step *first = &scenario->program.steps[0];
    *trial = (dc_trial){
        .watch = scenario->watch,
        .is_large = dc_scenario_is_large(scenario),
        .invites_exit = scenario->trial_setting || scenario->listing == DC_LISTED_ALONE ||
                        scenario->asks_for_help || scenario->unwritable_directory,
        .listed_by_flag = scenario->listing == DC_LISTED_BY_FLAG,
        .threads_race = scenario->order == DC_TOGETHER,
        .is_one_kernel = scenario->program.count == 2 && first->kind == DC_STEP_BEGIN,
        .devid = first->devid,
        .device = first->truth.device,
        .inside = DC_CALLBACK_COUNT};
    for (dc_callback callback = 0; callback < DC_CALLBACK_COUNT; callback++)
        trial->callbacks[callback] = (dc_trial_callback){
            roles[callback], .child_lacks = scenario->child_lacks & DC_ONLY(callback)};
}

static void add_thread(const dc_thread_notes *thread, dc_trial *trial)
{
    if (thread->inside - 1 < DC_CALLBACK_COUNT)
        trial->inside = thread->inside - 1;
    for (dc_callback callback = 0; callback < DC_CALLBACK_COUNT; callback++) {
        trial->callbacks[callback].raised += thread->raised[callback];
        trial->callbacks[callback].forwarded += thread->forwarded[callback];
    }
    if (thread->ids && thread->lowest_id < trial->ids.lowest)
        trial->ids.lowest = thread->lowest_id;
    if (thread->highest_id > trial->ids.highest)
        trial->ids.highest = thread->highest_id;
    trial->ids.repeated += thread->repeated_ids;
}

static void add_notes(const dc_notes *notes, dc_trial *trial)
{
    trial->phase = notes->phase;
    trial->crash_site = notes->crash_site;
    trial->stack_overflowed = notes->stack_overflowed;
    trial->chains = notes->chains;
    trial->changed_rand = notes->host.rand;
    trial->changed_locale = notes->host.locale;
    trial->changed_directory = notes->host.directory;
    trial->changed_signals = notes->host.signals;
    trial->pair_fault = notes->pair_fault < DC_PAIR_FAULTS ? notes->pair_fault : DC_PAIR_SOUND;
    trial->pair_fault_end = dc_end_of(notes->pair_call % DC_CALL_COUNT);
    memcpy(trial->memory, notes->memory, sizeof trial->memory);
    trial->memory_rounds = notes->memory_rounds;
    for (dc_callback callback = 0; callback < DC_CALLBACK_COUNT; callback++)
        trial->callbacks[callback].exported = notes->exports & DC_ONLY(callback);
    trial->ids.lowest = UINT64_MAX;
    for (size_t i = 0; i < DC_COUNT(notes->threads); i++)
        add_thread(&notes->threads[i], trial);
}

static void add_output(const char *directory, dc_trial *trial, quotes *out)
{
    *out = (quotes){0};
    if (trial->phase != DC_EXITING || trial->watch == DC_WATCH_MEMORY)
        return;
    out->json = dc_output_check_json(directory);
    trial->json_files = out->json.files;
    trial->has_bad_json = out->json.name[0];
    if (trial->watch == DC_WATCH_DEVICES)
        dc_output_find_devices(directory, &out->mentions);
    for (; trial->mention_count < out->mentions.count; trial->mention_count++)
        trial->mentions[trial->mention_count] = out->mentions.of[trial->mention_count].seen;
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

static bool run_trial(dc_supervisor *supervisor, const dc_scenario *scenario, dc_trial *trial,
                      quotes *quoted)
{
    if (!dc_supervisor_run(supervisor, scenario))
        return false;
    if (supervisor->notes->load_error[0]) {
        explain_load_error(supervisor->subject.path, supervisor->notes->load_error);
        return false;
    }
    describe_scenario(scenario, trial);
    trial->ending = supervisor->ending;
    trial->code = supervisor->code;
    add_notes(supervisor->notes, trial);
    add_output(supervisor->directory, trial, quoted);
    return true;
}

static bool run_control(dc_supervisor *supervisor, const dc_scenario *scenario,
                        const dc_observation *seen, dc_trial *out)
{
    dc_control wanted = dc_outcome_control(&seen->trial);
    if (wanted == DC_CONTROL_NONE)
        return true;
    dc_scenario control = *scenario;
    if (wanted == DC_CONTROL_THREADS_APART) {
        control.order = DC_APART;
        control.repeats = seen->rounds - 1;
    } else {
        control.program.count = 0;
    }
    quotes unused;
    return run_trial(supervisor, &control, out, &unused);
}

static void add_texts(const dc_scenario *scenario, const quotes *quoted, const char *last_line,
                      dc_failure *failure)
{
    const dc_defect *defect = &failure->defect;
    dc_devid truth = scenario->program.steps[0].truth;
    if (defect->kind == DC_DEFECT_BAD_JSON) {
        DC_APPEND_TO(failure->names, "%s", quoted->json.name);
        DC_APPEND_TO(failure->evidence, "%s", quoted->json.error);
    } else if (defect->kind == DC_DEFECT_WRONG_DEVICE) {
        DC_APPEND_TO(failure->names, "%s device %u", dc_devid_type_name(truth.type), truth.device);
        DC_APPEND_TO(failure->evidence, "it prints: %s", quoted->mentions.of[defect->mention].line);
    } else if (last_line[0] &&
               (defect->rule == DC_RULE_TOOL_CRASH || defect->rule == DC_RULE_TOOL_HANG)) {
        DC_APPEND_TO(failure->evidence, "its last line of output: %s", last_line);
    }
}

bool dc_observe_scenario(dc_supervisor *supervisor, const dc_scenario *scenario,
                         dc_observation *out)
{
    quotes quoted;
    dc_trial control;
    if (!run_trial(supervisor, scenario, &out->trial, &quoted))
        return false;
    dc_output_last_line(supervisor->directory, out->last_line);
    out->was_not_played = supervisor->notes->stayed_writable;
    out->rounds = 0;
    for (size_t i = 0; i < DC_THREADS_MAX; i++)
        if (supervisor->notes->threads[i].rounds > out->rounds)
            out->rounds = supervisor->notes->threads[i].rounds;
    if (!run_control(supervisor, scenario, out, &control))
        return false;
    dc_outcome_judge(&out->trial, &control, &out->outcome);
    for (size_t i = 0; i < out->outcome.count; i++) {
        out->failures[i] = (dc_failure){.defect = out->outcome.defects[i]};
        add_texts(scenario, &quoted, out->last_line, &out->failures[i]);
    }
    return true;
}
