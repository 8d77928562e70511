/* Kokkos looks each callback up by its C name and takes any to be optional (lookup_function() in
 * Tools::initialize(), Kokkos_Profiling.cpp, 4.6.01). So it passes over a wrong name in silence. */
#include "ref/tool/outcome.h"

static bool is_begin(dc_trial_role role)
{
    return role == DC_ROLE_KERNEL_BEGIN || role == DC_ROLE_FENCE_BEGIN ||
           role == DC_ROLE_OTHER_BEGIN;
}

static bool is_meant(const dc_trial_callback *callback)
{
    return callback->exported || callback->misspelt || callback->mangled;
}

static void add_for(dc_trial_outcome *outcome, dc_defect_kind kind, uint64_t callbacks)
{
    if (callbacks)
        dc_outcome_add(outcome, kind)->callbacks = callbacks;
}

void dc_outcome_judge_exports(const dc_trial *trial, dc_trial_outcome *out)
{
    uint64_t misspelt = 0, mangled = 0, unended = 0;
    bool ends_something = false;
    for (size_t i = 0; i < DC_TRIAL_CALLBACKS; i++) {
        const dc_trial_callback *callback = &trial->callbacks[i];
        uint64_t bit = (uint64_t)1 << i;
        if (!callback->exported && callback->misspelt)
            misspelt |= bit;
        else if (!callback->exported && callback->mangled)
            mangled |= bit;
        if (!is_begin(callback->role))
            continue;
        if (is_meant(callback + 1))
            ends_something = true;
        else if (callback->exported)
            unended |= bit;
    }
    *out = (dc_trial_outcome){.checked[DC_RULE_TOOL_EXPORTS] = true};
    add_for(out, DC_DEFECT_MISSPELT, misspelt);
    add_for(out, DC_DEFECT_MANGLED, mangled);
    /* A tracer that wants no end at all is so by design. One that has some may have lost one. */
    if (ends_something)
        add_for(out, DC_DEFECT_UNENDED, unended);
    /* Tools are opened with RTLD_GLOBAL, so a later one may bind to these. */
    if (trial->exports_internals && trial->chains)
        dc_outcome_add(out, DC_DEFECT_INTERNALS);
}
