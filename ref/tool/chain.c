/* The rules for a tool that loads the next in the list. Kokkos opens only the first
 * (Tools::initialize(), Kokkos_Profiling.cpp, 4.6.01), so the child has only what is passed on. */
#include "ref/tool/outcome.h"

/* A sampler that passed this many of one kind passes none of another less than once in 10^8. */
#define TELLING_SAMPLES 40
/* To lose fewer kernels than one in this many is no sampling that anybody asked for. */
#define ALL_BUT_ONE_IN 10000

void dc_outcome_judge_pairing(const dc_trial *trial, dc_trial_outcome *outcome)
{
    for (size_t i = 0; i < DC_TRIAL_CALLBACKS; i++) {
        const dc_trial_callback *callback = &trial->callbacks[i];
        if (callback->forwarded &&
            (callback->role == DC_ROLE_KERNEL_BEGIN || callback->role == DC_ROLE_FENCE_BEGIN))
            outcome->checked[DC_RULE_CHAIN_UNPAIRED] = true;
    }
    if (trial->pair_fault == DC_PAIR_SOUND)
        return;
    dc_defect *defect = dc_outcome_add(outcome, DC_DEFECT_UNPAIRED);
    defect->pair_fault = trial->pair_fault;
    defect->callback = trial->pair_fault_end;
}

static bool is_dropped(const dc_trial_callback *callback)
{
    if (callback->role == DC_ROLE_KERNEL_BEGIN || callback->role == DC_ROLE_KERNEL_END)
        return false;
    if (callback->role == DC_ROLE_FENCE_END && callback[-1].forwarded)
        return false; /* that is chain-unpaired */
    return callback->raised && !callback->forwarded && !callback->child_lacks;
}

/* A chain may sample or filter kernels. But all of these have one label, so it has no reason to
 * treat one kind unlike another. */
static void judge_kernels(const dc_trial *trial, dc_trial_outcome *outcome)
{
    uint64_t raised = 0, forwarded = 0;
    const dc_trial_callback *favoured = NULL, *starved = NULL;
    for (size_t i = 0; i < DC_TRIAL_CALLBACKS; i++) {
        const dc_trial_callback *begin = &trial->callbacks[i];
        if (begin->role != DC_ROLE_KERNEL_BEGIN || begin->child_lacks)
            continue;
        raised += begin->raised;
        forwarded += begin->forwarded;
        if (!favoured || begin->forwarded > favoured->forwarded)
            favoured = begin;
        if (begin->raised && !begin->forwarded)
            starved = begin;
    }
    if (starved && favoured->forwarded >= TELLING_SAMPLES &&
        2 * starved->raised >= favoured->raised) {
        dc_outcome_add(outcome, DC_DEFECT_DROPS_A_KIND)->callback =
            (size_t)(starved - trial->callbacks);
    } else if (forwarded < raised && (raised - forwarded) * ALL_BUT_ONE_IN < raised) {
        dc_defect *defect = dc_outcome_add(outcome, DC_DEFECT_DROPS_A_FEW);
        defect->amount = raised - forwarded;
        defect->out_of = raised;
    }
}

void dc_outcome_judge_forwarding(const dc_trial *trial, dc_trial_outcome *outcome)
{
    outcome->checked[DC_RULE_CHAIN_DROPS_EVENT] = true;
    uint64_t dropped = 0;
    for (size_t i = 0; i < DC_TRIAL_CALLBACKS; i++)
        if (is_dropped(&trial->callbacks[i]))
            dropped |= (uint64_t)1 << i;
    if (dropped)
        dc_outcome_add(outcome, DC_DEFECT_DROPS_CALLBACKS)->callbacks = dropped;
    judge_kernels(trial, outcome);
}
