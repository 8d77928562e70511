#include "src/command/conform/player.h"

#include <stdio.h>
#include <stdlib.h>

#define ID_BITS ((uint64_t)1 << 26)

static struct {
    dc_tool tool;
    const dc_scenario *scenario;
    dc_trace *trace;
    dc_tool_settings settings;
    dc_tuning_type input_type, output_type;
    size_t contexts;
    /* By the index of the opening step. */
    dc_pair pairs[DC_STEPS_MAX];
    uint32_t sections[DC_STEPS_MAX];
    _Alignas(64) char data[DC_STEPS_MAX + 1][DC_BYTES_MAX]; /* the last is every copy's source */
    _Atomic uint64_t seen_ids[ID_BITS / 64];
} kokkos;

static _Thread_local dc_lane *own_lane;
static _Thread_local dc_pair *current_pair;

void dc_player_become(uint32_t thread)
{
    own_lane = &kokkos.trace->lanes[thread];
}

dc_lane *dc_player_lane(void)
{
    return own_lane ? own_lane : &kokkos.trace->lanes[DC_LANES - 1];
}

dc_pair *dc_player_pair(void)
{
    return current_pair;
}

void dc_player_note_pairing(dc_chain_pairing pairing, dc_call call)
{
    if (kokkos.trace->pairing != DC_CHAIN_PAIRED)
        return;
    kokkos.trace->pairing = pairing;
    kokkos.trace->pairing_call = call;
}

/* Returns where the thread was, for a callback may be entered from within another. */
static uint32_t move_to(uint32_t inside)
{
    dc_lane *lane = dc_player_lane();
    uint32_t before = lane->inside;
    lane->inside = inside;
    uint64_t progress = atomic_load_explicit(&lane->progress, memory_order_relaxed);
    if (!before || !inside) /* a callback that asks for fence after fence is getting nowhere */
        atomic_store_explicit(&lane->progress, progress + 1, memory_order_relaxed);
    return before;
}

#define RAISE_AS(callback, function, ...)                                                          \
    do {                                                                                           \
        dc_player_lane()->raised[callback]++;                                                      \
        uint32_t outer = move_to((callback) + 1);                                                  \
        if (function)                                                                              \
            (function)(__VA_ARGS__);                                                               \
        move_to(outer);                                                                            \
    } while (0)
#define RAISE(name, ...) RAISE_AS(DC_ON_##name, kokkos.tool.name, __VA_ARGS__)

static bool since(uint32_t major, uint32_t minor)
{
    return kokkos.scenario->program.release.version >= DC_VERSION(major, minor, 0);
}

static void fence_if_required(bool exported);

static void begin(dc_pair *pair, dc_call call, const char *label, uint32_t devid)
{
    dc_begin_callback *const callbacks[] = {
        kokkos.tool.begin_parallel_for, kokkos.tool.begin_parallel_reduce,
        kokkos.tool.begin_parallel_scan, kokkos.tool.begin_fence};
    fence_if_required(call != DC_CALL_FENCE && callbacks[call]);
    dc_pair *outer_pair = current_pair;
    *pair = (dc_pair){.call = call};
    current_pair = pair;
    RAISE_AS(dc_begin_of(call), callbacks[call], label, devid, &pair->id);
    current_pair = outer_pair;
}

static void end(dc_pair *pair)
{
    dc_end_callback *const callbacks[] = {kokkos.tool.end_parallel_for,
                                          kokkos.tool.end_parallel_reduce,
                                          kokkos.tool.end_parallel_scan, kokkos.tool.end_fence};
    fence_if_required(pair->call != DC_CALL_FENCE && callbacks[pair->call]);
    dc_pair *outer_pair = current_pair;
    pair->ending = true;
    current_pair = pair;
    RAISE_AS(dc_end_of(pair->call), callbacks[pair->call], pair->id);
    current_pair = outer_pair;
    if (pair->child_awaits_end)
        dc_player_note_pairing(DC_NO_END, pair->call);
}

static void fence_globally(const char *label)
{
    const dc_program *program = &kokkos.scenario->program;
    for (size_t i = 0; since(3, 5) && i < program->backend_count; i++) {
        dc_devid backend = {.type = program->backends[i]};
        dc_pair pair;
        begin(&pair, DC_CALL_FENCE, label, dc_program_word(program, DC_KIND_GLOBAL_FENCE, backend));
        end(&pair);
    }
}

static void fence_if_required(bool exported)
{
    if (exported && kokkos.settings.requires_global_fencing)
        fence_globally("Kokkos::Tools::invoke_kokkosp_callback: Kokkos Profile Tool Fence");
}

static void fence_for_tool(uint32_t devid)
{
    (void)devid;
    fence_globally("Kokkos::Tools::Experimental::Impl::tool_invoked_fence: Tool Requested Fence");
}

static void push_region(const char *label)
{
    fence_if_required(kokkos.tool.push_profile_region);
    RAISE(push_profile_region, label);
}

static void pop_region(void)
{
    fence_if_required(kokkos.tool.pop_profile_region);
    RAISE(pop_profile_region, );
}

static void *must_have(void *memory)
{
    if (!memory) {
        strcpy(kokkos.trace->trouble, "out of memory");
        _Exit(1);
    }
    return memory;
}

/* Split at blanks, with no quoting, and freed after the call. */
static void parse_arguments(const char *arguments)
{
    char *words, *rest;
    if (asprintf(&words, "./program %s", arguments ? arguments : "") < 0)
        words = NULL;
    char **argv = must_have(calloc(strlen(must_have(words)) + 1, sizeof *argv));
    int argc = 0;
    for (char *word = strtok_r(words, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
        argv[argc++] = word;
    RAISE(parse_args, argc, argv);
    free(argv);
    free(words);
}

static void declare_metadata(void)
{
    const dc_program *program = &kokkos.scenario->program;
    const char *backend = dc_devid_type_name(program->default_instance.type);
    char text[64];
    snprintf(text, sizeof text, "N6Kokkos%zu%sE", strlen(backend), backend);
    RAISE(declare_metadata, "Default Device", since(4, 5) ? backend : text);
    if (since(4, 1))
        RAISE(declare_metadata, "platform", "64bit");
    RAISE(declare_metadata, "KOKKOS_ENABLE_LIBDL", "yes");
    RAISE(declare_metadata, "compiler_family", "gnu");
    uint32_t version = program->release.version;
    snprintf(text, sizeof text, "%u.%u.%u", version / 10000, version / 100 % 100, version % 100);
    RAISE(declare_metadata, "Kokkos Version", text);
}

enum {
    INPUT_TYPE = 1,
    OUTPUT_TYPE
};

static void declare_tuning_types(void)
{
    static int64_t sizes[] = {32, 64, 128};
    kokkos.input_type = (dc_tuning_type){.type = 2, .quantity = 2}; /* any string */
    kokkos.output_type =
        (dc_tuning_type){.type = 1,
                         .category = 1,
                         .candidates.set = {DC_COUNT(sizes), sizes}}; /* ordered integers */
    RAISE(declare_input_type, "kokkos.kernel_name", INPUT_TYPE, &kokkos.input_type);
    RAISE(declare_output_type, "team size", OUTPUT_TYPE, &kokkos.output_type);
}

static void tune(const char *label)
{
    if (!kokkos.output_type.candidates.set.size)
        declare_tuning_types();
    dc_tuning_value input = {.type_id = INPUT_TYPE, .type = &kokkos.input_type};
    dc_tuning_value output = {OUTPUT_TYPE, {.integer = 32}, &kokkos.output_type};
    snprintf(input.value.text, sizeof input.value.text, "%s", label);
    size_t context = ++kokkos.contexts;
    RAISE(begin_context, context);
    RAISE(declare_optimization_goal, context, (dc_tuning_goal){OUTPUT_TYPE, 0});
    RAISE(request_values, context, 1, &input, 1, &output);
    RAISE(end_context, context, output);
}

void dc_player_start(const dc_tool *tool, const dc_scenario *scenario, const char *arguments,
                     dc_trace *trace)
{
    kokkos.tool = *tool;
    kokkos.scenario = scenario;
    kokkos.trace = trace;
    dc_player_become(0);
    RAISE(init_library, 0, scenario->program.release.series->interface_version, 0, NULL);
    if (!since(3, 4))
        return;
    kokkos.settings.requires_global_fencing = true;
    RAISE(request_tool_settings, 1, &kokkos.settings);
    dc_tool_interface interface;
    memset(&interface, 0x55, sizeof interface); /* Kokkos leaves the spare slots uninitialised */
    interface.fence = fence_for_tool;
    RAISE(provide_tool_programming_interface, 1, interface);
    if (scenario->asks_for_help) {
        RAISE(print_help, (char[]){"./program"});
        return;
    }
    parse_arguments(arguments);
    if (since(3, 6))
        parse_arguments(arguments);
    declare_metadata();
}

void dc_player_enter_regions(void)
{
    for (uint32_t i = 0; i < kokkos.scenario->depth; i++)
        push_region("level");
}

void dc_player_leave_regions(void)
{
    for (uint32_t i = 0; !kokkos.scenario->regions_left_open && i < kokkos.scenario->depth; i++)
        pop_region();
}

void dc_player_finalize(void)
{
    RAISE(finalize_library, );
}

static dc_space space_named(const char *name)
{
    dc_space space = {{0}};
    snprintf(space.name, sizeof space.name, "%s", name);
    space.name[sizeof space.name - 1] = 'U'; /* Kokkos leaves this byte uninitialised */
    return space;
}

static void note_id(uint64_t id)
{
    dc_lane *lane = dc_player_lane();
    if (lane->ids++ == 0 || id < lane->lowest_id)
        lane->lowest_id = id;
    if (id > lane->highest_id)
        lane->highest_id = id;
    uint64_t bit = (uint64_t)1 << id % 64;
    _Atomic uint64_t *word = &kokkos.seen_ids[id % ID_BITS / 64];
    lane->repeated_ids += (atomic_fetch_or_explicit(word, bit, memory_order_relaxed) & bit) != 0;
}

static void play(const dc_step *step, size_t opener, const char *label)
{
    const char *data = kokkos.data[opener];
    switch (step->kind) {
    case DC_STEP_BEGIN:
        begin(&kokkos.pairs[opener], step->call, label, step->devid);
        if (kokkos.scenario->watch == DC_WATCH_IDS && step->call != DC_CALL_FENCE &&
            kokkos.trace->exports & DC_ONLY(dc_begin_of(step->call)))
            note_id(kokkos.pairs[opener].id);
        break;
    case DC_STEP_END:
        end(&kokkos.pairs[opener]);
        break;
    case DC_STEP_PUSH_REGION:
        push_region(label);
        break;
    case DC_STEP_POP_REGION:
        pop_region();
        break;
    case DC_STEP_BEGIN_COPY:
        RAISE(begin_deep_copy, space_named(step->space), label, data, space_named("Host"), "source",
              kokkos.data[DC_STEPS_MAX], step->bytes);
        break;
    case DC_STEP_END_COPY:
        RAISE(end_deep_copy, );
        break;
    case DC_STEP_ALLOCATE:
        RAISE(allocate_data, space_named(step->space), label, data, step->bytes);
        break;
    case DC_STEP_DEALLOCATE:
        RAISE(deallocate_data, space_named(step->space), label, data, step->bytes);
        break;
    case DC_STEP_START_SECTION:
        RAISE(create_profile_section, label, &kokkos.sections[opener]);
        RAISE(start_profile_section, kokkos.sections[opener]);
        break;
    case DC_STEP_STOP_SECTION:
        RAISE(stop_profile_section, kokkos.sections[opener]);
        RAISE(destroy_profile_section, kokkos.sections[opener]);
        break;
    case DC_STEP_MARK:
        RAISE(profile_event, label);
        break;
    case DC_STEP_SYNC_VIEW:
        RAISE(dual_view_sync, label, data, true);
        break;
    case DC_STEP_MODIFY_VIEW:
        RAISE(dual_view_modify, label, data, false);
        break;
    case DC_STEP_METADATA:
        RAISE(declare_metadata, label, label);
        break;
    default:
        tune(label);
    }
}

static char *make_label(const char *stem, uint32_t round)
{
    size_t length = strlen(stem), wanted = kokkos.scenario->label_length;
    size_t padding = wanted > length ? wanted - length : 0;
    char *label = must_have(malloc(length + padding + sizeof "4294967295"));
    char *tail = (char *)memset(stpcpy(label, stem), 'x', padding) + padding;
    *tail = '\0';
    if (kokkos.scenario->numbered_labels)
        sprintf(tail, "%u", round % DC_LABEL_NUMBERS);
    return label;
}

void dc_player_step(size_t index, uint32_t round)
{
    const dc_step *step = &kokkos.scenario->program.steps[index];
    /* A label is freed after its call, as in Kokkos. Where threads race, time in here is time that
     * they do not spend in the tool. */
    bool as_it_is = kokkos.scenario->watch == DC_WATCH_IDS && !kokkos.scenario->numbered_labels &&
                    !kokkos.scenario->label_length;
    char *label = as_it_is ? NULL : make_label(step->label, round);
    play(step, dc_step_closes(step->kind) ? step->opener : index, label ? label : step->label);
    free(label);
}
