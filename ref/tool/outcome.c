#include "ref/tool/outcome.h"

#define FEWEST_ROUNDS_FOR_LEAK 1024
#define SMALLEST_LEAK 4096 /* bytes over a quarter of the rounds */

static bool came_to_its_end(const dc_trial *trial)
{
    return trial->ending == DC_EXITED && trial->code == 0 && trial->phase == DC_EXITING;
}

static dc_defect *add_stop(const dc_trial *trial, dc_defect_kind kind, dc_trial_outcome *outcome)
{
    dc_defect *defect = dc_outcome_add(outcome, kind);
    defect->phase = trial->phase;
    defect->callback = trial->inside;
    return defect;
}

/* To refuse at start-up, before any work is lost, is fair. To report success instead is not. */
static void judge_exit(const dc_trial *trial, dc_trial_outcome *outcome)
{
    bool at_start = trial->phase <= DC_STARTING;
    if (at_start && trial->invites_exit)
        return;
    if (at_start && trial->listed_by_flag)
        add_stop(trial, DC_DEFECT_EXIT_FOR_FLAG, outcome)->status = trial->code;
    else if (at_start && trial->code != 0)
        outcome->abandoned = DC_ABANDONED_AT_START;
    else
        add_stop(trial, DC_DEFECT_EXIT, outcome)->status = trial->code;
}

static void judge_signal(const dc_trial *trial, dc_trial_outcome *outcome)
{
    dc_defect *defect = add_stop(
        trial, trial->stack_overflowed ? DC_DEFECT_STACK_OVERFLOW : DC_DEFECT_SIGNAL, outcome);
    defect->signal = trial->code;
    defect->site = trial->crash_site;
}

static void judge_early_end(const dc_trial *trial, dc_trial_outcome *outcome)
{
    if (trial->ending == DC_EXITED)
        judge_exit(trial, outcome);
    else if (trial->ending == DC_SIGNALLED)
        judge_signal(trial, outcome);
    else if (trial->ending == DC_SPINS)
        add_stop(trial, DC_DEFECT_SPIN, outcome);
    else if (trial->ending == DC_BLOCKS)
        add_stop(trial, DC_DEFECT_BLOCK, outcome);
    else if (trial->ending == DC_TOO_SLOW)
        outcome->abandoned = DC_ABANDONED_FOR_TIME;
    else if (trial->ending == DC_FLOODS && trial->is_large)
        outcome->abandoned = DC_ABANDONED_FOR_OUTPUT;
    else if (trial->ending == DC_FLOODS)
        add_stop(trial, DC_DEFECT_FLOOD, outcome);
    else if (trial->is_large && trial->watch != DC_WATCH_MEMORY)
        outcome->abandoned = DC_ABANDONED_FOR_MEMORY;
    else
        dc_outcome_add(outcome, DC_DEFECT_GROWTH);
}

static void judge_host(const dc_trial *trial, dc_trial_outcome *outcome)
{
    outcome->checked[DC_RULE_TOOL_CHANGES_HOST] = trial->phase >= DC_FINALIZING;
    if (trial->changed_rand)
        dc_outcome_add(outcome, DC_DEFECT_RAND);
    if (trial->changed_locale)
        dc_outcome_add(outcome, DC_DEFECT_LOCALE);
    if (trial->changed_directory)
        dc_outcome_add(outcome, DC_DEFECT_DIRECTORY);
    if (trial->changed_signals)
        dc_outcome_add(outcome, DC_DEFECT_HANDLERS);
}

/* A leak grows twice as much over the last half as over the quarter before, also in a table that
 * doubles; a cache that fills up does not. */
static void judge_memory(const dc_trial *trial, dc_trial_outcome *outcome)
{
    const uint64_t *marks = trial->memory;
    if (trial->memory_rounds < FEWEST_ROUNDS_FOR_LEAK || !marks[0])
        return;
    outcome->checked[DC_RULE_TOOL_LEAK] = true;
    int64_t early = (int64_t)(marks[1] - marks[0]), late = (int64_t)(marks[2] - marks[1]);
    if (early < SMALLEST_LEAK || late < early + early / 4)
        return;
    dc_defect *defect = dc_outcome_add(outcome, DC_DEFECT_GROWTH);
    defect->amount = (uint64_t)late;
    defect->out_of = trial->memory_rounds / 2;
}

static bool ids_come_from_a_counter(const dc_trial *trial)
{
    uint64_t begins = 0;
    for (size_t i = 0; i < DC_TRIAL_CALLBACKS; i++) {
        const dc_trial_callback *callback = &trial->callbacks[i];
        if (callback->role == DC_ROLE_KERNEL_BEGIN || callback->role == DC_ROLE_FENCE_BEGIN)
            begins += callback->raised;
    }
    return trial->ids.highest - trial->ids.lowest < begins;
}

/* A tool may reuse ids. It races if it counts them up faultlessly while threads keep apart. */
static void judge_ids(const dc_trial *apart, dc_trial_outcome *outcome)
{
    if (apart->phase == DC_EXITING && !apart->ids.repeated && ids_come_from_a_counter(apart))
        dc_outcome_add(outcome, DC_DEFECT_REPEATED_IDS);
}

static size_t times_mentioned(const dc_trial *trial, const dc_trial_mention *wanted)
{
    for (size_t i = 0; i < trial->mention_count; i++) {
        const dc_trial_mention *mention = &trial->mentions[i];
        if (mention->number == wanted->number && mention->called_id == wanted->called_id)
            return mention->count;
    }
    return 0;
}

static bool saw_fences(const dc_trial *trial)
{
    for (size_t i = 0; i < DC_TRIAL_CALLBACKS; i++) {
        const dc_trial_callback *callback = &trial->callbacks[i];
        if (callback->role == DC_ROLE_FENCE_BEGIN && callback->exported && callback->raised)
            return true;
    }
    return false;
}

/* The kernel's word, or that of a global fence, which has nothing but a type. */
static bool is_whole_word(const dc_trial *trial, const dc_trial_mention *mention)
{
    return mention->called_id && (mention->number == trial->devid ||
                                  (saw_fences(trial) && !(mention->number & DC_BELOW_TYPE)));
}

/* Only what the tool prints more often than in a run with no kernel speaks of the kernel. */
static void judge_devices(const dc_trial *trial, const dc_trial *without, dc_trial_outcome *outcome)
{
    const dc_trial_mention *wrong = NULL;
    for (size_t i = 0; i < trial->mention_count; i++) {
        const dc_trial_mention *mention = &trial->mentions[i];
        if (mention->count <= times_mentioned(without, mention) || is_whole_word(trial, mention))
            continue;
        bool is_of_fence = mention->number == 0 && saw_fences(trial); /* whose word does say 0 */
        if (mention->number == trial->device)
            outcome->checked[DC_RULE_TOOL_MISDECODES] = true;
        else if (!is_of_fence && (!wrong || mention->number == trial->devid))
            wrong = mention;
    }
    if (!wrong)
        return;
    dc_defect *defect = dc_outcome_add(outcome, DC_DEFECT_WRONG_DEVICE);
    defect->amount = wrong->number;
    defect->mention = (size_t)(wrong - trial->mentions);
}

dc_control dc_outcome_control(const dc_trial *trial)
{
    if (!came_to_its_end(trial))
        return DC_CONTROL_NONE;
    if (trial->watch == DC_WATCH_IDS && trial->threads_race && trial->ids.repeated &&
        ids_come_from_a_counter(trial))
        return DC_CONTROL_THREADS_APART;
    if (trial->watch == DC_WATCH_DEVICES && trial->is_one_kernel && trial->mention_count)
        return DC_CONTROL_NO_KERNEL;
    return DC_CONTROL_NONE;
}

static void judge_whole_run(const dc_trial *trial, const dc_trial *control,
                            dc_trial_outcome *outcome)
{
    outcome->checked[DC_RULE_TOOL_RACE] = trial->threads_race;
    outcome->checked[DC_RULE_TOOL_BAD_OUTPUT] = trial->json_files > 0;
    if (trial->has_bad_json)
        dc_outcome_add(outcome, DC_DEFECT_BAD_JSON);
    if (trial->watch == DC_WATCH_MEMORY)
        judge_memory(trial, outcome);
    if (trial->watch == DC_WATCH_FORWARDING && trial->chains)
        dc_outcome_judge_forwarding(trial, outcome);
    if (dc_outcome_control(trial) == DC_CONTROL_THREADS_APART)
        judge_ids(control, outcome);
    if (dc_outcome_control(trial) == DC_CONTROL_NO_KERNEL)
        judge_devices(trial, control, outcome);
}

void dc_outcome_judge(const dc_trial *trial, const dc_trial *control, dc_trial_outcome *out)
{
    *out = (dc_trial_outcome){.abandoned = DC_NOT_ABANDONED};
    if (!came_to_its_end(trial))
        judge_early_end(trial, out);
    /* Where a refusal is the right answer, start-up is all that there is to try. */
    if (trial->phase >= DC_PLAYING || trial->invites_exit)
        out->checked[DC_RULE_TOOL_CRASH] = out->checked[DC_RULE_TOOL_HANG] = true;
    judge_host(trial, out);
    dc_outcome_judge_pairing(trial, out);
    if (came_to_its_end(trial))
        judge_whole_run(trial, control, out);
}

dc_untried dc_outcome_why_unchecked(dc_rule rule, bool starts, bool is_replay, bool chains)
{
    if (!starts)
        return DC_UNTRIED_NO_START;
    if (is_replay)
        return DC_UNTRIED_NOT_IN_REPLAY;
    if (rule == DC_RULE_TOOL_MISDECODES)
        return DC_UNTRIED_NO_DEVICE_PRINTED;
    if (rule == DC_RULE_TOOL_BAD_OUTPUT)
        return DC_UNTRIED_NO_JSON;
    if (!chains && (rule == DC_RULE_CHAIN_DROPS_EVENT || rule == DC_RULE_CHAIN_UNPAIRED))
        return DC_UNTRIED_NO_CHAIN;
    return rule == DC_RULE_CHAIN_UNPAIRED ? DC_UNTRIED_NO_KERNEL_PASSED : DC_UNTRIED_FAILS;
}
