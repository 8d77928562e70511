#include "src/command/conform/listing.h"

#include <stdlib.h>

#include "src/base/text/escape.h"
#include "src/command/verdict/json.h"

#define MOST_CALLS_SHOWN 24

static json_t *call_line(const dc_program *program, size_t index)
{
    static const char *const fences[] = {
        [DC_KIND_GLOBAL_FENCE] = "global fence", [DC_KIND_DEEP_COPY_FENCE] = "deep-copy fence"};
    const dc_step *step = &program->steps[index];
    const char *type = dc_devid_type_name(step->truth.type);
    char start[96], thread[24] = "", rest[128] = "";
    if (dc_program_threads(program) > 1)
        snprintf(thread, sizeof thread, "thread %u: ", step->thread);
    snprintf(start, sizeof start, "%3zu. %s%s", index + 1, thread,
             dc_callback_names[dc_step_callback(step)]);
    if (dc_step_closes(step->kind))
        return dc_json_format("%s, for call %zu", start, step->opener + 1);
    if (step->kind == DC_STEP_BEGIN && fences[step->id_kind])
        snprintf(rest, sizeof rest, " 0x%08x (%s, %s)", step->devid, type, fences[step->id_kind]);
    else if (step->kind == DC_STEP_BEGIN)
        snprintf(rest, sizeof rest, " 0x%08x (%s, device %u, instance %u)", step->devid, type,
                 step->truth.device, step->truth.instance);
    else if (step->kind == DC_STEP_ALLOCATE || step->kind == DC_STEP_BEGIN_COPY)
        snprintf(rest, sizeof rest, ", %u bytes in space %s", step->bytes, step->space);
    json_t *label = dc_json_text(step->label);
    char *quoted = json_dumps(label, JSON_ENCODE_ANY);
    json_t *line = dc_json_format("%s %s%s", start, dc_shown(quoted).text, rest);
    free(quoted);
    json_decref(label);
    return line;
}

static void add_circumstances(json_t *lines, const dc_scenario *scenario)
{
    if (scenario->trial_setting)
        json_array_append_new(lines, dc_json_format("  - %s", scenario->trial_setting));
    for (const dc_knob *knob = dc_knobs + DC_KNOB_COUNT; knob-- > dc_knobs;) {
        uint32_t value = dc_knob_get(scenario, knob);
        if (!value || !knob->meaning)
            continue;
        char words[16], meaning[128];
        if (knob->choices)
            snprintf(words, sizeof words, "%s", knob->choices[value]);
        else
            snprintf(words, sizeof words, "%u", value);
        for (char *hyphen; (hyphen = strchr(words, '-'));)
            *hyphen = ' ';
        snprintf(meaning, sizeof meaning, knob->meaning, words);
        json_array_append_new(lines, dc_json_format("  - %s", meaning));
    }
    for (dc_callback callback = 0; callback < DC_CALLBACK_COUNT; callback++)
        if (scenario->child_lacks & DC_ONLY(callback))
            json_array_append_new(
                lines, dc_json_format("  - the child lacks %s", dc_callback_names[callback]));
}

json_t *dc_scenario_lines(const dc_scenario *scenario)
{
    const dc_program *program = &scenario->program;
    json_t *lines = json_pack(
        "[o]",
        dc_json_format("Kokkos %s for %s, %s", dc_release_spell(program->release.version).text,
                       dc_devid_type_name(program->default_instance.type),
                       program->count || scenario->depth ? "between start-up and finalisation:"
                                                         : "with only start-up and finalisation"));
    add_circumstances(lines, scenario);
    for (size_t i = 0; i < program->count && i < MOST_CALLS_SHOWN; i++)
        json_array_append_new(lines, call_line(program, i));
    if (program->count > MOST_CALLS_SHOWN)
        json_array_append_new(
            lines, dc_json_format("     ... and %zu more", program->count - MOST_CALLS_SHOWN));
    return lines;
}
