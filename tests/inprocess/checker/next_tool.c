#include "tests/inprocess/checker/next_tool.h"

#include <string.h>

__attribute__((visibility("protected"))) next_tool next_tool_state;
static void (*ask_for_fence)(uint32_t);

static void on_begin(const char *label, uint32_t devid, uint64_t *id)
{
    static atomic_ullong count;
    bool is_fence = !strncmp(label, "fence", 5);
    *(is_fence ? &next_tool_state.last_fence_devid : &next_tool_state.last_kernel_devid) = devid;
    *id = NEXT_TOOL_ID_BASE + count++;
    next_tool_state.open_ids += *id;
    if (next_tool_state.fences_itself && !is_fence)
        ask_for_fence(devid);
}

static void on_end(uint64_t id)
{
    next_tool_state.open_ids -= id;
}

static void on_init(int load_sequence, uint64_t version, uint32_t count, const void *devices)
{
    if (version != 0 && count == 0 && !devices)
        next_tool_state.load_sequence = load_sequence;
}

static void on_settings(uint32_t count, dc_tool_settings *settings)
{
    if (count == 1 && next_tool_state.declines_fencing)
        settings->requires_global_fencing = false;
}

static void on_interface(uint32_t count, dc_tool_interface interface)
{
    ask_for_fence = count == 1 ? interface.fence : NULL;
}

static void on_data(dc_space space, const char *label, const void *data, uint64_t size)
{
    memcpy(next_tool_state.last_space, space.name, sizeof space.name);
    next_tool_state.last_size = label && data ? size : 0;
}

/* Each callback is counted. One that has an ON_ macro, whose value takes two places, also goes on
 * to the function that it names. */
#define ON_init_library , on_init
#define ON_request_tool_settings , on_settings
#define ON_provide_tool_programming_interface , on_interface
#define ON_begin_parallel_for , on_begin
#define ON_end_parallel_for , on_end
#define ON_begin_parallel_reduce , on_begin
#define ON_end_parallel_reduce , on_end
#define ON_begin_parallel_scan , on_begin
#define ON_end_parallel_scan , on_end
#define ON_begin_fence , on_begin
#define ON_end_fence , on_end
#define ON_allocate_data , on_data
#define IGNORE(...)
#define SECOND(first, second, ...) second
#define CHOOSE(...) SECOND(__VA_ARGS__)
#define CALL(handler, arguments) handler arguments

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define EXPORT(name, parameters, arguments)                                                        \
    void kokkosp_##name parameters                                                                 \
    {                                                                                              \
        next_tool_state.calls.name++;                                                              \
        CALL(CHOOSE(ON_##name, IGNORE, ), arguments);                                              \
    }
DC_CALLBACKS(EXPORT) /* NOLINT(misc-unused-parameters) */
