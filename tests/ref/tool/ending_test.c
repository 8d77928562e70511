#include "tests/ref/tool/trials.h"

Test(ending, each_way_that_a_trial_stops)
{
    enum {
        LARGE = 1,
        INVITES = 2,
        BY_FLAG = 4,
        MEMORY = 8,
        OVERFLOW = 16
    };
    static const struct {
        dc_trial_ending ending;
        int code;
        dc_trial_phase phase;
        unsigned is;
        dc_defect_kind kind;
        dc_abandonment abandoned;
    } rows[] = {
        {DC_EXITED, 0, DC_EXITING, 0, NO_DEFECT, 0},
        {DC_EXITED, 1, DC_EXITING, 0, DC_DEFECT_EXIT, 0},
        {DC_EXITED, 0, DC_FINALIZING, 0, DC_DEFECT_EXIT, 0},
        {DC_EXITED, 3, DC_PLAYING, INVITES | BY_FLAG, DC_DEFECT_EXIT, 0},
        {DC_EXITED, 0, DC_STARTING, 0, DC_DEFECT_EXIT, 0},
        {DC_EXITED, 1, DC_STARTING, 0, NO_DEFECT, DC_ABANDONED_AT_START},
        {DC_EXITED, 255, DC_LOADING, 0, NO_DEFECT, DC_ABANDONED_AT_START},
        {DC_EXITED, 1, DC_STARTING, INVITES, NO_DEFECT, 0},
        {DC_EXITED, 9, DC_STARTING, BY_FLAG, DC_DEFECT_EXIT_FOR_FLAG, 0},
        {DC_SIGNALLED, 6, DC_STARTING, INVITES, DC_DEFECT_SIGNAL, 0},
        {DC_SIGNALLED, 11, DC_PLAYING, OVERFLOW, DC_DEFECT_STACK_OVERFLOW, 0},
        {DC_SPINS, 0, DC_EXITING, LARGE, DC_DEFECT_SPIN, 0},
        {DC_BLOCKS, 9, DC_PLAYING, LARGE, DC_DEFECT_BLOCK, 0},
        {DC_TOO_SLOW, 9, DC_PLAYING, 0, NO_DEFECT, DC_ABANDONED_FOR_TIME},
        {DC_FLOODS, 25, DC_PLAYING, 0, DC_DEFECT_FLOOD, 0},
        {DC_FLOODS, 25, DC_PLAYING, LARGE, NO_DEFECT, DC_ABANDONED_FOR_OUTPUT},
        {DC_OUT_OF_MEMORY, 9, DC_PLAYING, 0, DC_DEFECT_GROWTH, 0},
        {DC_OUT_OF_MEMORY, 9, DC_PLAYING, LARGE, NO_DEFECT, DC_ABANDONED_FOR_MEMORY},
        {DC_OUT_OF_MEMORY, 9, DC_PLAYING, LARGE | MEMORY, DC_DEFECT_GROWTH, 0},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_trial trial = sound_trial();
        trial.ending = rows[i].ending;
        trial.code = rows[i].code;
        trial.phase = rows[i].phase;
        trial.is_large = rows[i].is & LARGE;
        trial.invites_exit = rows[i].is & INVITES;
        trial.listed_by_flag = rows[i].is & BY_FLAG;
        trial.watch = rows[i].is & MEMORY ? DC_WATCH_MEMORY : DC_WATCH_NOTHING_MORE;
        trial.stack_overflowed = rows[i].is & OVERFLOW;
        trial.inside = PUSH;
        trial.crash_site = 77;
        trial.threads_race = true;
        dc_trial_outcome outcome = judged(&trial, NULL);
        dc_defect_kind kind = only_kind(outcome);
        const dc_defect *defect = &outcome.defects[0];
        cr_expect(kind == rows[i].kind && outcome.abandoned == rows[i].abandoned, "row %zu", i);
        cr_expect_eq(outcome.checked[DC_RULE_TOOL_RACE], i == 0, "row %zu", i);
        bool is_tried = trial.phase > DC_STARTING || trial.invites_exit;
        cr_expect_eq(outcome.checked[DC_RULE_TOOL_HANG], is_tried, "row %zu", i);
        cr_expect_eq(outcome.checked[DC_RULE_TOOL_CRASH], is_tried || kind != NO_DEFECT, "row %zu",
                     i);
        cr_expect_eq(outcome.checked[DC_RULE_TOOL_CHANGES_HOST], trial.phase > DC_PLAYING);
        if (kind == NO_DEFECT || kind == DC_DEFECT_GROWTH)
            continue;
        bool is_signal = trial.ending == DC_SIGNALLED;
        cr_expect(defect->phase == trial.phase && defect->callback == PUSH, "row %zu", i);
        cr_expect_eq(defect->status, trial.ending == DC_EXITED ? trial.code : 0, "row %zu", i);
        cr_expect_eq(defect->signal, is_signal ? trial.code : 0, "row %zu", i);
        cr_expect_eq(defect->site, is_signal ? 77 : 0, "row %zu", i);
    }
}

Test(ending, every_defect_at_once_fits)
{
    dc_trial trial = sound_trial();
    trial.changed_rand = trial.changed_locale = trial.changed_directory = true;
    trial.changed_signals = trial.has_bad_json = trial.chains = true;
    trial.pair_fault = DC_PAIR_NO_END;
    trial.watch = DC_WATCH_FORWARDING;
    trial.callbacks[PUSH].raised = trial.callbacks[BEGIN_REDUCE].raised = 40;
    trial.callbacks[BEGIN_FOR].raised = trial.callbacks[BEGIN_FOR].forwarded = 40;
    static const dc_defect_kind kinds[] = {
        DC_DEFECT_RAND,     DC_DEFECT_LOCALE,   DC_DEFECT_DIRECTORY,       DC_DEFECT_HANDLERS,
        DC_DEFECT_UNPAIRED, DC_DEFECT_BAD_JSON, DC_DEFECT_DROPS_CALLBACKS, DC_DEFECT_DROPS_A_KIND};
    dc_trial_outcome outcome = judged(&trial, NULL);
    cr_assert_eq(outcome.count, DC_COUNT(kinds));
    for (size_t i = 0; i < outcome.count; i++)
        cr_expect_eq(outcome.defects[i].kind, kinds[i]);
}

Test(ending, each_kind_has_its_rule)
{
    static const char *const rules[DC_DEFECTS] = {
        "tool-crash",        "tool-crash",        "tool-crash",        "tool-crash",
        "tool-hang",         "tool-hang",         "tool-hang",         "tool-exports",
        "tool-exports",      "tool-exports",      "tool-exports",      "tool-leak",
        "tool-race",         "tool-changes-host", "tool-changes-host", "tool-changes-host",
        "tool-changes-host", "tool-misdecodes",   "tool-bad-output",   "chain-drops-event",
        "chain-drops-event", "chain-drops-event", "chain-unpaired"};
    for (dc_defect_kind kind = 0; kind < DC_DEFECTS; kind++) {
        dc_trial_outcome outcome = {0};
        dc_defect defect = *dc_outcome_add(&outcome, kind), race = dc_defect_as_race(defect);
        bool is_warning = kind == DC_DEFECT_EXIT_FOR_FLAG || kind == DC_DEFECT_UNENDED ||
                          kind == DC_DEFECT_INTERNALS;
        cr_expect_str_eq(dc_rules[defect.rule].id, rules[kind]);
        cr_expect_eq(defect.severity, is_warning ? DC_WARNING : DC_ERROR);
        cr_expect(outcome.checked[defect.rule]);
        cr_expect_eq(dc_defect_may_be_race(&defect),
                     !strstr(rules[kind], "host") && !strstr(rules[kind], "drops"));
        cr_expect(race.rule == DC_RULE_TOOL_RACE && race.needs_threads && race.kind == kind);
    }
}

Test(ending, when_two_defects_are_one)
{
    static const struct {
        dc_defect a, b;
        bool same_cause, same_symptom;
    } rows[] = {
        {{.status = 1}, {.status = 2, .callback = 1}, true, true},
        {{.kind = 1}, {.kind = 2}, false, false},
        {{.rule = 1}, {.rule = 2}, false, false},
        {{.signal = 6}, {.signal = 11}, false, false},
        {{.pair_fault = 1}, {.pair_fault = 2}, false, false},
        {{.callbacks = 1}, {.callbacks = 3}, true, false},
        {{.signal = 6, .site = 1}, {.signal = 6, .site = 2}, false, true},
        {{.signal = 6, .site = 1}, {.signal = 6, .site = 1, .callback = 1}, true, true},
        {{.signal = 6}, {.signal = 6}, true, true},
        {{.signal = 6}, {.signal = 6, .callback = 1}, false, true},
        {{.signal = 6}, {.signal = 6, .phase = 1}, false, true},
    };
    for (size_t i = 0; i < 2 * DC_COUNT(rows); i++) {
        const dc_defect *a = i % 2 ? &rows[i / 2].a : &rows[i / 2].b;
        const dc_defect *b = i % 2 ? &rows[i / 2].b : &rows[i / 2].a;
        cr_expect_eq(dc_defect_same_cause(a, b), rows[i / 2].same_cause, "row %zu", i / 2);
        cr_expect_eq(dc_defect_same_symptom(a, b), rows[i / 2].same_symptom, "row %zu", i / 2);
    }
}

Test(ending, why_a_rule_is_unchecked)
{
    static const struct {
        dc_rule rule;
        bool starts, is_replay, chains;
        dc_untried why;
    } rows[] = {
        {DC_RULE_TOOL_LEAK, false, true, false, DC_UNTRIED_NO_START},
        {DC_RULE_TOOL_MISDECODES, true, true, false, DC_UNTRIED_NOT_IN_REPLAY},
        {DC_RULE_TOOL_MISDECODES, true, false, false, DC_UNTRIED_NO_DEVICE_PRINTED},
        {DC_RULE_TOOL_BAD_OUTPUT, true, false, false, DC_UNTRIED_NO_JSON},
        {DC_RULE_CHAIN_DROPS_EVENT, true, false, false, DC_UNTRIED_NO_CHAIN},
        {DC_RULE_CHAIN_UNPAIRED, true, false, false, DC_UNTRIED_NO_CHAIN},
        {DC_RULE_CHAIN_UNPAIRED, true, false, true, DC_UNTRIED_NO_KERNEL_PASSED},
        {DC_RULE_CHAIN_DROPS_EVENT, true, false, true, DC_UNTRIED_FAILS},
        {DC_RULE_TOOL_LEAK, true, false, false, DC_UNTRIED_FAILS},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++)
        cr_expect_eq(dc_outcome_why_unchecked(rows[i].rule, rows[i].starts, rows[i].is_replay,
                                              rows[i].chains),
                     rows[i].why, "row %zu", i);
}
