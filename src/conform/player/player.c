#include "src/conform/player/player.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DC_CALLBACK_NAME(name, parameters, arguments) #name,
const char *const dc_callback_names[DC_CALLBACK_COUNT] = {DC_CALLBACKS(DC_CALLBACK_NAME)};

enum {
    INPUT_TYPE = 1,
    OUTPUT_TYPE
};

static int64_t team_sizes[] = {32, 64, 128};

static struct {
    void *callbacks[DC_CALLBACK_COUNT];
    dc_tool_settings settings;
    dc_call_list list;
    size_t first_of[DC_PARTS + 1];
    dc_player_observer *observer;
    bool was_made[DC_CALLBACK_COUNT];
    dc_slot *slots;
    char (*data)[DC_PLAYER_BYTES]; /* one for each slot, and then the source of every copy */
    dc_tuning_type input_type, output_type;
    dc_tuning_value output;
    size_t context;
} player;

static _Thread_local volatile uint64_t calls_begun;

static void *must_have(void *memory)
{
    if (!memory) {
        fputs("the player of Kokkos's calls is out of memory\n", stderr);
        abort();
    }
    return memory;
}

uint64_t dc_player_bind(void *library)
{
    uint64_t exports = 0;
    for (int i = 0; i < DC_CALLBACK_COUNT; i++) {
        char name[64];
        snprintf(name, sizeof name, "kokkosp_%s", dc_callback_names[i]);
        player.callbacks[i] = dlsym(library, name);
        player.was_made[i] = false;
        exports |= (uint64_t)(player.callbacks[i] != NULL) << i;
    }
    dlerror();
    player.settings = (dc_tool_settings){.requires_global_fencing = true};
    player.input_type = (dc_tuning_type){.type = 2, .quantity = 2}; /* any string */
    player.output_type = (dc_tuning_type){
        .type = 1, .category = 1, .candidates.set = {3, team_sizes}}; /* ordered integers */
    return exports;
}

void dc_player_load(const dc_call_list *list, dc_player_observer *observer)
{
    player.list = *list;
    player.observer = observer ? observer : dc_player_deliver;
    size_t first = 0;
    for (int part = 0; part <= DC_PARTS; part++) {
        while (first < list->count && (int)list->calls[first].part < part)
            first++;
        player.first_of[part] = first;
    }
    if (!player.slots) {
        player.slots = must_have(calloc(DC_PLAYER_SLOTS, sizeof *player.slots));
        player.data = must_have(aligned_alloc(64, (DC_PLAYER_SLOTS + 1) * sizeof *player.data));
    }
}

const dc_tool_call *dc_player_calls(dc_part part, size_t *count)
{
    *count = player.first_of[part + 1] - player.first_of[part];
    return player.list.calls + player.first_of[part];
}

uint64_t dc_player_progress(void)
{
    return calls_begun;
}

/* Fences come on any thread and within one another, so their slot is on the stack. */
static void play_fence(dc_part part)
{
    dc_slot slot = {0};
    size_t count;
    const dc_tool_call *calls = dc_player_calls(part, &count);
    for (size_t i = 0; i < count; i++)
        player.observer(&calls[i], calls[i].label, &slot);
}

static void fence_for_tool(uint32_t devid)
{
    (void)devid;
    play_fence(DC_PART_TOOL_FENCE);
}

#define DELIVER(name, ...)                                                                         \
    ((__typeof__(kokkosp_##name) *)player.callbacks[call->callback])(__VA_ARGS__)

static void provide_interface(const dc_tool_call *call)
{
    dc_tool_interface interface;
    memset(&interface, 0x55, sizeof interface); /* Kokkos leaves the spare slots uninitialised */
    interface.fence = fence_for_tool;
    DELIVER(provide_tool_programming_interface, 1, interface);
}

/* The words are split at blanks, with no quoting, and freed after the call. */
static void pass_words(const dc_tool_call *call)
{
    char *words = must_have(strdup(call->text)), *rest;
    char **argv = must_have(calloc(strlen(words) + 2, sizeof *argv));
    int argc = 0;
    for (char *word = strtok_r(words, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
        argv[argc++] = word;
    if (call->callback == DC_ON_print_help)
        DELIVER(print_help, argv[0]);
    else
        DELIVER(parse_args, argc, argv);
    free(argv);
    free(words);
}

static dc_space space_named(const char *name)
{
    dc_space space = {{0}};
    snprintf(space.name, sizeof space.name, "%s", name);
    space.name[sizeof space.name - 1] = 'U'; /* Kokkos leaves this byte uninitialised */
    return space;
}

static void request_values(const dc_tool_call *call, const char *label)
{
    dc_tuning_value input = {.type_id = INPUT_TYPE, .type = &player.input_type};
    snprintf(input.value.text, sizeof input.value.text, "%s", label);
    DELIVER(request_values, player.context, 1, &input, 1, &player.output);
}

/* Callbacks with the same parameters share a case. */
void dc_player_deliver(const dc_tool_call *call, const char *label, dc_slot *slot)
{
    const char *data = player.data[call->slot];
    if (call->callback == DC_ON_begin_context) {
        player.context++;
        player.output = (dc_tuning_value){OUTPUT_TYPE, {.integer = 32}, &player.output_type};
    }
    if (!player.callbacks[call->callback])
        return;
    switch (call->callback) {
    case DC_ON_init_library:
        DELIVER(init_library, 0, call->number, 0, NULL);
        break;
    case DC_ON_request_tool_settings:
        DELIVER(request_tool_settings, 1, &player.settings);
        break;
    case DC_ON_provide_tool_programming_interface:
        provide_interface(call);
        break;
    case DC_ON_parse_args:
    case DC_ON_print_help:
        pass_words(call);
        break;
    case DC_ON_declare_metadata:
        DELIVER(declare_metadata, label, call->text ? call->text : label);
        break;
    case DC_ON_begin_parallel_for:
    case DC_ON_begin_parallel_reduce:
    case DC_ON_begin_parallel_scan:
    case DC_ON_begin_fence:
        slot->id = 0;
        DELIVER(begin_fence, label, (uint32_t)call->number, &slot->id);
        break;
    case DC_ON_end_parallel_for:
    case DC_ON_end_parallel_reduce:
    case DC_ON_end_parallel_scan:
    case DC_ON_end_fence:
        DELIVER(end_fence, slot->id);
        break;
    case DC_ON_push_profile_region:
    case DC_ON_profile_event:
        DELIVER(profile_event, label);
        break;
    case DC_ON_allocate_data:
    case DC_ON_deallocate_data:
        DELIVER(allocate_data, space_named(call->text), label, data, call->number);
        break;
    case DC_ON_begin_deep_copy:
        DELIVER(begin_deep_copy, space_named(call->text), label, data, space_named("Host"),
                "source", player.data[DC_PLAYER_SLOTS], call->number);
        break;
    case DC_ON_create_profile_section:
        DELIVER(create_profile_section, label, &slot->section);
        break;
    case DC_ON_start_profile_section:
    case DC_ON_stop_profile_section:
    case DC_ON_destroy_profile_section:
        DELIVER(start_profile_section, slot->section);
        break;
    case DC_ON_dual_view_sync:
    case DC_ON_dual_view_modify:
        DELIVER(dual_view_sync, label, data, call->callback == DC_ON_dual_view_sync);
        break;
    case DC_ON_declare_input_type:
        DELIVER(declare_input_type, label, INPUT_TYPE, &player.input_type);
        break;
    case DC_ON_declare_output_type:
        DELIVER(declare_output_type, label, OUTPUT_TYPE, &player.output_type);
        break;
    case DC_ON_begin_context:
        DELIVER(begin_context, player.context);
        break;
    case DC_ON_declare_optimization_goal:
        DELIVER(declare_optimization_goal, player.context, (dc_tuning_goal){OUTPUT_TYPE, 0});
        break;
    case DC_ON_request_values:
        request_values(call, label);
        break;
    case DC_ON_end_context:
        DELIVER(end_context, player.context, player.output);
        break;
    default: /* those with no parameter */
        DELIVER(finalize_library, );
    }
}

static char *label_in_round(const char *stem, uint32_t round)
{
    size_t length = strlen(stem), wanted = player.list.label_length;
    size_t padding = wanted > length ? wanted - length : 0;
    char *label = must_have(malloc(length + padding + sizeof "4294967295"));
    char *tail = (char *)memset(stpcpy(label, stem), 'x', padding) + padding;
    *tail = '\0';
    if (player.list.label_numbers)
        sprintf(tail, "%u", round % player.list.label_numbers);
    return label;
}

void dc_player_call(const dc_tool_call *call, uint32_t round)
{
    if (call->once && player.was_made[call->callback])
        return;
    if (call->once)
        player.was_made[call->callback] = true;
    calls_begun++;
    if (call->fenced && player.callbacks[call->callback] && player.settings.requires_global_fencing)
        play_fence(DC_PART_REQUIRED_FENCE);
    bool is_copied =
        call->part == DC_PART_ROUND && call->label && !call->once && !player.list.labels_are_kept;
    char *copy = is_copied ? label_in_round(call->label, round) : NULL;
    player.observer(call, copy ? copy : call->label, &player.slots[call->slot]);
    free(copy);
}

void dc_player_play(dc_part part, uint32_t times)
{
    size_t count;
    const dc_tool_call *calls = dc_player_calls(part, &count);
    for (uint32_t round = 0; round < times; round++)
        for (size_t i = 0; i < count; i++)
            dc_player_call(&calls[i], round);
}
