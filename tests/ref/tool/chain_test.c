#include "tests/ref/tool/trials.h"

static dc_trial chaining(void)
{
    dc_trial trial = sound_trial();
    trial.watch = DC_WATCH_FORWARDING;
    trial.chains = true;
    return trial;
}

static void pass(dc_trial *trial, size_t row, uint64_t raised, uint64_t forwarded)
{
    trial->callbacks[row].raised = raised;
    trial->callbacks[row].forwarded = forwarded;
}

Test(chain, kernels)
{
    static const struct {
        uint64_t raised[2], forwarded[2];
        dc_defect_kind kind;
    } rows[] = {
        {{100, 100}, {100, 100}, NO_DEFECT},
        {{100, 100}, {0, 0}, NO_DEFECT},
        {{100, 100}, {39, 0}, NO_DEFECT},
        {{100, 100}, {40, 1}, NO_DEFECT},
        {{100, 0}, {40, 0}, NO_DEFECT},
        {{100, 49}, {40, 0}, NO_DEFECT},
        {{100, 50}, {40, 0}, DC_DEFECT_DROPS_A_KIND},
        {{50, 100}, {0, 40}, DC_DEFECT_DROPS_A_KIND},
        {{10000, 10000}, {9999, 9999}, NO_DEFECT},
        {{10000, 10001}, {9999, 10000}, DC_DEFECT_DROPS_A_FEW},
        {{10000, 10000}, {10001, 10000}, NO_DEFECT},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_trial trial = chaining();
        pass(&trial, BEGIN_FOR, rows[i].raised[0], rows[i].forwarded[0]);
        pass(&trial, BEGIN_REDUCE, rows[i].raised[1], rows[i].forwarded[1]);
        pass(&trial, END_FOR, rows[i].raised[0], 0);
        dc_trial_outcome outcome = judged(&trial, NULL);
        const dc_defect *defect = &outcome.defects[0];
        cr_expect_eq(only_kind(outcome), rows[i].kind, "row %zu", i);
        cr_expect(outcome.checked[DC_RULE_CHAIN_DROPS_EVENT]);
        cr_expect_eq(outcome.checked[DC_RULE_CHAIN_UNPAIRED], i != 1);
        if (rows[i].kind == DC_DEFECT_DROPS_A_KIND)
            cr_expect_eq(defect->callback, rows[i].forwarded[0] ? BEGIN_REDUCE : BEGIN_FOR);
        if (rows[i].kind == DC_DEFECT_DROPS_A_FEW)
            cr_expect(defect->amount == 2 && defect->out_of == 20001);
        trial.callbacks[BEGIN_REDUCE].child_lacks = true;
        cr_expect_eq(only_kind(judged(&trial, NULL)), NO_DEFECT, "row %zu", i);
    }
}

Test(chain, other_callbacks)
{
    dc_trial trial = chaining();
    pass(&trial, PUSH, 5, 1);
    pass(&trial, POP, 5, 0);
    pass(&trial, LAST, 1, 0);
    pass(&trial, BEGIN_FENCE, 1, 0);
    pass(&trial, END_FENCE, 1, 0);
    dc_trial_outcome outcome = judged(&trial, NULL);
    cr_expect_eq(only_kind(outcome), DC_DEFECT_DROPS_CALLBACKS);
    cr_expect_eq(outcome.defects[0].callbacks,
                 BIT(POP) | BIT(LAST) | BIT(BEGIN_FENCE) | BIT(END_FENCE));
    cr_expect_not(outcome.checked[DC_RULE_CHAIN_UNPAIRED]);

    pass(&trial, BEGIN_FENCE, 1, 1);
    trial.callbacks[POP].child_lacks = true;
    outcome = judged(&trial, NULL);
    cr_expect_eq(outcome.defects[0].callbacks, BIT(LAST));
    cr_expect(outcome.checked[DC_RULE_CHAIN_UNPAIRED]);

    trial.chains = false;
    cr_expect_not(judged(&trial, NULL).checked[DC_RULE_CHAIN_DROPS_EVENT]);
    trial.chains = true;
    trial.watch = DC_WATCH_MEMORY;
    cr_expect_not(judged(&trial, NULL).checked[DC_RULE_CHAIN_DROPS_EVENT]);
    trial.watch = DC_WATCH_IDS;
    trial.pair_fault = DC_PAIR_END_WITHOUT_BEGIN;
    trial.pair_fault_end = END_REDUCE;
    outcome = judged(&trial, NULL);
    cr_expect_eq(only_kind(outcome), DC_DEFECT_UNPAIRED);
    cr_expect(outcome.defects[0].pair_fault == DC_PAIR_END_WITHOUT_BEGIN &&
              outcome.defects[0].callback == END_REDUCE);
}

Test(chain, a_dropped_callback_is_found_in_any_row)
{
    for (size_t row = 0; row < DC_TRIAL_CALLBACKS; row++) {
        dc_trial trial = chaining();
        trial.callbacks[row] = (dc_trial_callback){DC_ROLE_OTHER, .raised = 1};
        cr_expect_eq(judged(&trial, NULL).defects[0].callbacks, BIT(row));
    }
}

static dc_pair begun(bool child_has_end)
{
    dc_pair pair = {.call = DC_CALL_REDUCE};
    cr_assert(dc_pair_child_begins(&pair, DC_CALL_REDUCE, 7, child_has_end));
    pair.ending = true;
    return pair;
}

Test(chain, a_pair)
{
    dc_pair pair = {.call = DC_CALL_REDUCE};
    cr_expect_not(dc_pair_child_begins(NULL, DC_CALL_REDUCE, 7, true));
    cr_expect_not(dc_pair_child_begins(&pair, DC_CALL_FOR, 7, true));
    cr_expect_not(dc_pair_child_begins(&pair, DC_CALL_SCAN, 7, true));
    cr_expect(dc_pair_child_begins(&pair, DC_CALL_REDUCE, 7, true));
    cr_expect_not(dc_pair_child_begins(&pair, DC_CALL_REDUCE, 8, true));
    cr_expect_eq(dc_pair_child_ends(&pair, DC_CALL_REDUCE, 7, true), DC_PAIR_END_WITHOUT_BEGIN);
    cr_expect_eq(dc_pair_child_ends(NULL, DC_CALL_REDUCE, 7, false), DC_PAIR_SOUND);
    cr_expect_eq(dc_pair_close(&pair), DC_PAIR_NO_END);
    pair = begun(false);
    cr_expect_eq(dc_pair_close(&pair), DC_PAIR_SOUND);

    static const struct {
        dc_call call;
        uint64_t id;
        dc_pair_fault fault;
    } ends[] = {{DC_CALL_REDUCE, 7, DC_PAIR_SOUND},
                {DC_CALL_REDUCE, 6, DC_PAIR_END_WITH_OTHER_ID},
                {DC_CALL_REDUCE, 8, DC_PAIR_END_WITH_OTHER_ID},
                {DC_CALL_FOR, 7, DC_PAIR_END_OF_OTHER_KIND},
                {DC_CALL_SCAN, 7, DC_PAIR_END_OF_OTHER_KIND}};
    for (size_t i = 0; i < DC_COUNT(ends); i++) {
        pair = begun(true);
        cr_expect_eq(dc_pair_child_ends(&pair, ends[i].call, ends[i].id, true), ends[i].fault);
        cr_expect_eq(dc_pair_close(&pair), DC_PAIR_SOUND);
        cr_expect_eq(dc_pair_child_ends(&pair, DC_CALL_REDUCE, 7, true), DC_PAIR_END_WITHOUT_BEGIN);
        cr_expect_not(dc_pair_child_begins(&pair, DC_CALL_REDUCE, 7, true));
    }
}
