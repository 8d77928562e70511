#include "src/command/conform/exports.h"

#include <stdio.h>

#include "src/base/text/format.h"
#include "src/base/text/suggest.h"

#define PREFIX "kokkosp_"
#define NEAR 3 /* edits */

typedef struct {
    char of[DC_CALLBACK_COUNT][64];
} full_names;

static dc_callback callback_meant_by(const char *name, const full_names *names)
{
    dc_suggestion suggestion = {.typed = name};
    for (dc_callback callback = 0; callback < DC_CALLBACK_COUNT; callback++)
        dc_suggest(&suggestion, names->of[callback]);
    if (!suggestion.best || (suggestion.distance > NEAR && !strstr(suggestion.best, name)) ||
        strncasecmp(name, "kok", 3))
        return DC_CALLBACK_COUNT;
    return (dc_callback)((size_t)(suggestion.best - (const char *)names) / sizeof names->of[0]);
}

static dc_callback callback_mangled_in(const char *name, const full_names *names)
{
    dc_callback callback = strncmp(name, "_Z", 2) || !strstr(name, PREFIX) ? DC_CALLBACK_COUNT : 0;
    for (; callback < DC_CALLBACK_COUNT; callback++) {
        char mangled[96];
        int length = (int)strnlen(names->of[callback], sizeof names->of[0]);
        snprintf(mangled, sizeof mangled, "%d%.*s", length, length, names->of[callback]);
        if (strstr(name, mangled))
            break;
    }
    return callback;
}

static void list_misspellings(const char *const *misspellings, const full_names *names,
                              dc_failure *failure)
{
    for (dc_callback callback = 0; callback < DC_CALLBACK_COUNT; callback++)
        if (failure->defect.callbacks & DC_ONLY(callback))
            DC_APPEND_TO(failure->names, "%s%s instead of %s", *failure->names ? ", " : "",
                         misspellings[callback], names->of[callback]);
}

void dc_exports_observe(const dc_library *library, const dc_trial *loaded, dc_observation *out)
{
    full_names names;
    for (dc_callback callback = 0; callback < DC_CALLBACK_COUNT; callback++)
        snprintf(names.of[callback], sizeof names.of[0], PREFIX "%s", dc_callback_names[callback]);

    *out = (dc_observation){.trial = *loaded};
    const char *internal = NULL, *misspellings[DC_CALLBACK_COUNT] = {0};
    dc_symbol symbol;
    for (size_t cursor = 0; dc_library_next_export(library, &cursor, &symbol);) {
        dc_callback mangled = callback_mangled_in(symbol.name, &names);
        dc_callback meant = callback_meant_by(symbol.name, &names);
        if (!internal && !symbol.is_weak && (symbol.is_variable || mangled < DC_CALLBACK_COUNT))
            internal = symbol.name;
        if (mangled < DC_CALLBACK_COUNT) {
            out->trial.callbacks[mangled].mangled = true;
        } else if (meant < DC_CALLBACK_COUNT && !misspellings[meant]) {
            out->trial.callbacks[meant].misspelt = true;
            misspellings[meant] = symbol.name;
        }
    }
    out->trial.exports_internals = internal;

    dc_outcome_judge_exports(&out->trial, &out->outcome);
    for (size_t i = 0; i < out->outcome.count; i++) {
        dc_failure *failure = &out->failures[i];
        failure->defect = out->outcome.defects[i];
        if (failure->defect.kind == DC_DEFECT_INTERNALS)
            DC_APPEND_TO(failure->names, "%s", internal);
        else if (failure->defect.kind == DC_DEFECT_MISSPELT)
            list_misspellings(misspellings, &names, failure);
    }
}
