#include "src/conform/player/expand.h"

#include <stdio.h>

_Static_assert(DC_STEPS_MAX <= DC_PLAYER_SLOTS && DC_BYTES_MAX <= DC_PLAYER_BYTES,
               "the player has room for any program");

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

static size_t expand_tuning(const dc_step *step, dc_tool_call *out)
{
    const dc_tool_call calls[] = {
        {DC_PART_ROUND, DC_ON_declare_input_type, "kokkos.kernel_name", .once = true},
        {DC_PART_ROUND, DC_ON_declare_output_type, "team size", .once = true},
        {DC_PART_ROUND, .callback = DC_ON_begin_context},
        {DC_PART_ROUND, .callback = DC_ON_declare_optimization_goal},
        {DC_PART_ROUND, DC_ON_request_values, .label = step->label},
        {DC_PART_ROUND, .callback = DC_ON_end_context}};
    memcpy(out, calls, sizeof calls);
    return DC_COUNT(calls);
}

/* invoke_kokkosp_callback() fences before kernels' and regions' callbacks, and before no others. */
size_t dc_expand_step(const dc_step *step, uint32_t slot, dc_tool_call out[DC_CALLS_OF_STEP_MAX])
{
    dc_tool_call call = {DC_PART_ROUND, dc_step_callback(step), .slot = slot,
                         .thread = step->thread};
    switch (step->kind) {
    case DC_STEP_BEGIN:
        call.label = step->label;
        call.number = step->devid;
        call.fenced = step->call != DC_CALL_FENCE;
        break;
    case DC_STEP_END:
        call.fenced = step->call != DC_CALL_FENCE;
        break;
    case DC_STEP_PUSH_REGION:
        call.label = step->label;
        call.fenced = true;
        break;
    case DC_STEP_POP_REGION:
        call.fenced = true;
        break;
    case DC_STEP_BEGIN_COPY:
    case DC_STEP_ALLOCATE:
    case DC_STEP_DEALLOCATE:
        call.label = step->label;
        call.text = step->space;
        call.number = step->bytes;
        break;
    case DC_STEP_END_COPY:
        break;
    case DC_STEP_START_SECTION:
        out[0] = out[1] = call;
        out[0].callback = DC_ON_create_profile_section;
        out[0].label = step->label;
        return 2;
    case DC_STEP_STOP_SECTION:
        out[0] = out[1] = call;
        out[1].callback = DC_ON_destroy_profile_section;
        return 2;
    case DC_STEP_TUNE:
        return expand_tuning(step, out);
    default:
        call.label = step->label;
    }
    out[0] = call;
    return 1;
}

static void add(dc_expansion *out, dc_tool_call call)
{
    out->calls[out->list.count++] = call;
}

/* Kokkos::fence() fences each backend in turn: ExecSpaceManager::static_fence(), Kokkos_Core.cpp.
 */
static void add_global_fence(const dc_program *program, dc_part part, const char *label,
                             dc_expansion *out)
{
    if (!dc_release_has(program->release, DC_TRAIT_FENCE_EVENTS))
        return;
    for (size_t i = 0; i < program->backend_count; i++) {
        dc_devid backend = {.type = program->backends[i]};
        add(out, (dc_tool_call){part, DC_ON_begin_fence, label,
                                .number = dc_program_word(program, DC_KIND_GLOBAL_FENCE, backend)});
        add(out, (dc_tool_call){part, .callback = DC_ON_end_fence});
    }
}

static void add_metadata(dc_expansion *out, const char *key, const char *value)
{
    add(out, (dc_tool_call){DC_PART_START, DC_ON_declare_metadata, key, .text = value});
}

/* A few of those of pre_initialize_internal(), Kokkos_Core.cpp. */
static void add_all_metadata(const dc_program *program, dc_expansion *out)
{
    const char *backend = dc_devid_type_name(program->default_instance.type);
    uint32_t version = program->release.version;
    snprintf(out->device, sizeof out->device, "N6Kokkos%zu%sE", strlen(backend), backend);
    snprintf(out->version, sizeof out->version, "%u.%u.%u", version / 10000, version / 100 % 100,
             version % 100);
    bool is_plain = dc_release_has(program->release, DC_TRAIT_PLAIN_BACKEND_NAME);
    add_metadata(out, "Default Device", is_plain ? backend : out->device);
    if (dc_release_has(program->release, DC_TRAIT_PLATFORM_METADATA))
        add_metadata(out, "platform", "64bit");
    add_metadata(out, "KOKKOS_ENABLE_LIBDL", "yes");
    add_metadata(out, "compiler_family", "gnu");
    add_metadata(out, "Kokkos Version", out->version);
}

/* Tools::initialize(), and then initialize_tools_subsystem(). */
static void add_start(const dc_program *program, const char *words, bool asks_for_help,
                      dc_expansion *out)
{
    add(out, (dc_tool_call){DC_PART_START, DC_ON_init_library,
                            .number = program->release.series->interface_version});
    if (!dc_release_has(program->release, DC_TRAIT_TOOL_SETTINGS))
        return;
    add(out, (dc_tool_call){DC_PART_START, .callback = DC_ON_request_tool_settings});
    add(out, (dc_tool_call){DC_PART_START, .callback = DC_ON_provide_tool_programming_interface});
    if (asks_for_help) {
        add(out, (dc_tool_call){DC_PART_START, DC_ON_print_help, .text = words});
        return;
    }
    add(out, (dc_tool_call){DC_PART_START, DC_ON_parse_args, .text = words});
    if (dc_release_has(program->release, DC_TRAIT_PARSES_ARGS_TWICE))
        add(out, (dc_tool_call){DC_PART_START, DC_ON_parse_args, .text = words});
    add_all_metadata(program, out);
}

static void add_work(const dc_program *program, dc_expansion *out)
{
    add(out, (dc_tool_call){DC_PART_ENTER, DC_ON_push_profile_region, "level", .fenced = true});
    for (size_t i = 0; i < program->count; i++) {
        const dc_step *step = &program->steps[i];
        uint32_t slot = (uint32_t)(dc_step_closes(step->kind) ? step->opener : i);
        out->list.count += dc_expand_step(step, slot, out->calls + out->list.count);
    }
    add(out, (dc_tool_call){DC_PART_LEAVE, DC_ON_pop_profile_region, .fenced = true});
}

void dc_expand_program(const dc_program *program, const char *words, bool asks_for_help,
                       dc_expansion *out)
{
    out->list = (dc_call_list){.calls = out->calls};
    add_global_fence(program, DC_PART_REQUIRED_FENCE,
                     "Kokkos::Tools::invoke_kokkosp_callback: Kokkos Profile Tool Fence", out);
    add_global_fence(program, DC_PART_TOOL_FENCE,
                     "Kokkos::Tools::Experimental::Impl::tool_invoked_fence: Tool Requested Fence",
                     out);
    add_start(program, words, asks_for_help, out);
    if (!asks_for_help)
        add_work(program, out);
    add(out, (dc_tool_call){DC_PART_END, .callback = DC_ON_finalize_library});
}

const char *dc_expand_list_variable(dc_release release)
{
    return dc_release_has(release, DC_TRAIT_TOOLS_LIBS_VARIABLE) ? "KOKKOS_TOOLS_LIBS"
                                                                 : "KOKKOS_PROFILE_LIBRARY";
}
