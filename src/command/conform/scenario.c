#include "src/command/conform/scenario.h"

#define NAME(name, parameters, arguments) #name,
const char *const dc_callback_names[DC_CALLBACK_COUNT] = {DC_CALLBACKS(NAME)};

dc_callback dc_begin_of(dc_call call)
{
    static const dc_callback begins[DC_CALL_COUNT] = {DC_ON_begin_parallel_for,
                                                      DC_ON_begin_parallel_reduce,
                                                      DC_ON_begin_parallel_scan, DC_ON_begin_fence};
    return begins[call];
}

dc_callback dc_end_of(dc_call call)
{
    return dc_begin_of(call) + 1;
}

dc_callback dc_step_callback(const dc_step *step)
{
    static const dc_callback callbacks[DC_STEP_KINDS] = {
        [DC_STEP_PUSH_REGION] = DC_ON_push_profile_region,
        [DC_STEP_POP_REGION] = DC_ON_pop_profile_region,
        [DC_STEP_BEGIN_COPY] = DC_ON_begin_deep_copy,
        [DC_STEP_END_COPY] = DC_ON_end_deep_copy,
        [DC_STEP_ALLOCATE] = DC_ON_allocate_data,
        [DC_STEP_DEALLOCATE] = DC_ON_deallocate_data,
        [DC_STEP_START_SECTION] = DC_ON_start_profile_section,
        [DC_STEP_STOP_SECTION] = DC_ON_stop_profile_section,
        [DC_STEP_MARK] = DC_ON_profile_event,
        [DC_STEP_SYNC_VIEW] = DC_ON_dual_view_sync,
        [DC_STEP_MODIFY_VIEW] = DC_ON_dual_view_modify,
        [DC_STEP_METADATA] = DC_ON_declare_metadata,
        [DC_STEP_TUNE] = DC_ON_request_values};
    return step->kind == DC_STEP_BEGIN ? dc_begin_of(step->call)
           : step->kind == DC_STEP_END ? dc_end_of(step->call)
                                       : callbacks[step->kind];
}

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

bool dc_scenario_has(const dc_scenario *scenario, dc_step_kind kind)
{
    for (size_t i = 0; i < scenario->program.count; i++)
        if (scenario->program.steps[i].kind == kind)
            return true;
    return false;
}
