#include "src/command/conform/exports.h"

#include "src/base/text/suggest.h"

#define PREFIX "kokkosp_"
#define NEAR 3 /* edits */

typedef struct {
    char text[700];
} list;

static void append(list *items, const char *first, const char *between, const char *second)
{
    DC_APPEND_TO(items->text, "%s%s%s%s", *items->text ? ", " : "", first, between, second);
}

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
        snprintf(mangled, sizeof mangled, "%zu%s", strlen(names->of[callback]),
                 names->of[callback]);
        if (strstr(name, mangled))
            break;
    }
    return callback;
}

static void judge_pairs(dc_callback_set meant, dc_trial_outcome *outcome)
{
    static const dc_callback begins[] = {DC_ON_begin_parallel_for,    DC_ON_begin_parallel_reduce,
                                         DC_ON_begin_parallel_scan,   DC_ON_begin_fence,
                                         DC_ON_push_profile_region,   DC_ON_begin_deep_copy,
                                         DC_ON_start_profile_section, DC_ON_begin_context};
    list unended = {""};
    for (size_t i = 0; i < DC_COUNT(begins); i++)
        if (outcome->exports & DC_ONLY(begins[i]) && !(meant & DC_ONLY(begins[i] + 1)))
            append(&unended, dc_callback_names[begins[i]], " without ",
                   dc_callback_names[begins[i] + 1]);
    if (unended.text[0])
        dc_outcome_fail(outcome, DC_RULE_TOOL_EXPORTS, "unended", "the tool exports %s",
                        unended.text);
}

void dc_judge_exports(const dc_library *library, dc_trial_outcome *outcome)
{
    full_names names;
    for (dc_callback callback = 0; callback < DC_CALLBACK_COUNT; callback++)
        snprintf(names.of[callback], sizeof names.of[0], PREFIX "%s", dc_callback_names[callback]);

    list misspelt = {""}, mangled = {""};
    const char *internal = NULL;
    dc_callback_set meant = outcome->exports;
    dc_symbol symbol;
    for (size_t cursor = 0; dc_library_next_export(library, &cursor, &symbol);) {
        dc_callback within = callback_mangled_in(symbol.name, &names);
        bool is_mangled = within < DC_CALLBACK_COUNT;
        dc_callback callback = is_mangled ? within : callback_meant_by(symbol.name, &names);
        if (!internal && !symbol.is_weak && (symbol.is_variable || is_mangled))
            internal = symbol.name;
        if (callback == DC_CALLBACK_COUNT || meant & DC_ONLY(callback))
            continue;
        meant |= DC_ONLY(callback);
        if (is_mangled)
            append(&mangled, names.of[callback], "", "");
        else
            append(&misspelt, symbol.name, " instead of ", names.of[callback]);
    }

    outcome->checked[DC_RULE_TOOL_EXPORTS] = true;
    if (misspelt.text[0])
        dc_outcome_fail(outcome, DC_RULE_TOOL_EXPORTS, "misspelt", "the tool exports %s",
                        misspelt.text);
    if (mangled.text[0])
        dc_outcome_fail(outcome, DC_RULE_TOOL_EXPORTS, "mangled",
                        "only C++ names, which Kokkos does not look up, are exported for %s",
                        mangled.text);
    judge_pairs(meant, outcome);
    /* Tools are opened with RTLD_GLOBAL. */
    if (internal && outcome->chains)
        dc_outcome_fail(outcome, DC_RULE_TOOL_EXPORTS, "internals",
                        "the tool exports internals such as %s; a later tool in the list that has "
                        "the same names, like a second copy, runs on this one's",
                        internal)
            ->severity = DC_WARNING;
}
