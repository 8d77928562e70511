#include "src/command/conform/scenario.h"

#include <stdio.h>
#include <stdlib.h>

_Static_assert(DC_THREADS_MAX <= DC_ROUNDS_THREADS, "the player has threads for any program");

static const char *const orders[] = {"in-turn", "apart", "together"};
static const char *const listings[] = {"with-child", "alone", "by-flag"};
static const char *const id_styles[] = {"wide", "from-zero", "all-zero"};
static const char *const watches[] = {"nothing-more", "memory", "forwarding", "devices", "ids"};

#define FIELD(name) #name, offsetof(dc_scenario, name)
#define ONE_OF(choices) DC_COUNT(choices) - 1, choices

const dc_knob dc_knobs[DC_KNOB_COUNT] = {
    {FIELD(order), ONE_OF(orders), "the threads run %s"},
    {FIELD(repeats), 1 << 24, NULL, "the calls are repeated, up to %s times"},
    {FIELD(regions_left_open), 1, NULL, "those regions are still open at finalize_library"},
    {FIELD(depth), 100000, NULL, "regions are first nested %s deep"},
    {FIELD(label_length), 1 << 24, NULL, "labels are padded with x to %s bytes"},
    {FIELD(numbered_labels), 1, NULL, "labels end in the number of the round"},
    {FIELD(asks_for_help), 1, NULL, "the program is given --kokkos-tools-help"},
    {FIELD(unwritable_directory), 1, NULL, "the working directory cannot be written"},
    {FIELD(listing), ONE_OF(listings), "the tool is listed %s"},
    {FIELD(child_ids), ONE_OF(id_styles), "the child's ids are %s"},
    {FIELD(child_fences), 1, NULL, "the child asks for a fence in each kernel's begin"},
    {FIELD(watch), ONE_OF(watches), NULL},
};

uint32_t dc_knob_get(const dc_scenario *scenario, const dc_knob *knob)
{
    uint32_t value;
    memcpy(&value, (const char *)scenario + knob->offset, sizeof value);
    return value;
}

void dc_knob_set(dc_scenario *scenario, const dc_knob *knob, uint32_t value)
{
    memcpy((char *)scenario + knob->offset, &value, sizeof value);
}

bool dc_scenario_is_large(const dc_scenario *scenario)
{
    return scenario->repeats > 1000 || scenario->depth > 100 || scenario->label_length > 10000;
}

dc_expansion *dc_scenario_expand(const dc_scenario *scenario, const dc_subject *subject)
{
    const char *arguments = subject->arguments ? subject->arguments : "";
    size_t size = sizeof "./program " + strlen(arguments);
    dc_expansion *expansion = malloc(sizeof *expansion + size);
    if (!expansion)
        return NULL;
    char *words = (char *)(expansion + 1);
    snprintf(words, size, "./program%s%s", *arguments ? " " : "", arguments);
    dc_expand_program(&scenario->program, words, scenario->asks_for_help, expansion);
    expansion->list.label_length = scenario->label_length;
    expansion->list.label_numbers = scenario->numbered_labels ? DC_LABEL_NUMBERS : 0;
    /* Where threads race, time spent on a label is time that they do not spend in the tool. */
    expansion->list.labels_are_kept =
        scenario->watch == DC_WATCH_IDS && !scenario->numbered_labels && !scenario->label_length;
    return expansion;
}
