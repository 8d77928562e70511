#include "src/command/conform/child.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>

#include "src/base/text/terminal.h"
#include "src/command/conform/embedded.h"
#include "src/command/conform/recorder.h"

/* For a begin that the tool makes up or has held back; the tool may end that whenever it likes. */
#define UNWATCHED_ID 0xFEEDFACEFEEDFACEu
#define FIRST_WIDE_ID 0xC41D000100000000u

static struct {
    const dc_scenario *scenario;
    dc_notes *notes;
    void (*fence)(uint32_t devid);
    _Atomic uint64_t ids;
} child;

static void tally(dc_callback callback)
{
    dc_recorder_thread()->forwarded[callback]++;
}

static bool has(dc_callback callback)
{
    return !(child.scenario->child_lacks & DC_ONLY(callback));
}

static void begin(dc_call call, uint64_t *id)
{
    tally(dc_begin_of(call));
    if (child.scenario->child_fences && child.fence && call != DC_CALL_FENCE)
        child.fence(0);
    uint32_t style = child.scenario->child_ids;
    *id = style == DC_IDS_ALL_ZERO ? 0 : child.ids++ + (style == DC_IDS_WIDE ? FIRST_WIDE_ID : 0);
    if (!dc_pair_child_begins(dc_recorder_pair(), call, *id, has(dc_end_of(call))))
        *id = UNWATCHED_ID;
}

static void end(dc_call call, uint64_t id)
{
    tally(dc_end_of(call));
    if (id == UNWATCHED_ID)
        return;
    dc_pair *pair = dc_recorder_pair();
    dc_pair_fault fault = dc_pair_child_ends(pair, call, id, has(dc_begin_of(call)));
    dc_recorder_note_pair(fault, fault == DC_PAIR_END_OF_OTHER_KIND ? pair->call : call);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters): the child only counts most calls */
#define COUNTER(name, parameters, arguments)                                                       \
    static void count_##name parameters                                                            \
    {                                                                                              \
        tally(DC_ON_##name);                                                                       \
    }
DC_CALLBACKS(COUNTER)

#define PAIR(name, call)                                                                           \
    static void begin_##name(const char *label, uint32_t devid, uint64_t *id)                      \
    {                                                                                              \
        begin(call, id);                                                                           \
    }                                                                                              \
    static void end_##name(uint64_t id)                                                            \
    {                                                                                              \
        end(call, id);                                                                             \
    }
PAIR(parallel_for, DC_CALL_FOR)
PAIR(parallel_reduce, DC_CALL_REDUCE)
PAIR(parallel_scan, DC_CALL_SCAN)
PAIR(fence, DC_CALL_FENCE)

static void take_interface(uint32_t size, dc_tool_interface interface)
{
    tally(DC_ON_provide_tool_programming_interface);
    child.fence = interface.fence;
}
/* NOLINTEND(misc-unused-parameters) */

static void *look_up(dc_callback callback)
{
#define ADDRESS(name, parameters, arguments) (void *)count_##name,
    static void *const counters[DC_CALLBACK_COUNT] = {DC_CALLBACKS(ADDRESS)};
#define BOTH(name)                                                                                 \
    [DC_ON_begin_##name] = (void *)begin_##name, [DC_ON_end_##name] = (void *)end_##name
    static void *const watchers[DC_CALLBACK_COUNT] = {
        BOTH(parallel_for), BOTH(parallel_reduce), BOTH(parallel_scan),
        BOTH(fence), [DC_ON_provide_tool_programming_interface] = (void *)take_interface};
    child.notes->chains = true;
    if (!has(callback))
        return NULL;
    return watchers[callback] ? watchers[callback] : counters[callback];
}

const char *dc_child_open(const dc_scenario *scenario, dc_notes *notes)
{
    static char path[32];
    child.scenario = scenario;
    child.notes = notes;
    /* In memory, because a scratch directory may be mounted noexec. */
    int file = memfd_create("devcheck-child", MFD_CLOEXEC);
    if (file < 0 || !dc_write_all(file, (const char *)dc_child_library, dc_child_library_size)) {
        snprintf(notes->trouble, sizeof notes->trouble, "memfd_create: %s", strerror(errno));
        return NULL;
    }
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *(**hook)(dc_callback) = library ? dlsym(library, "dc_child_look_up") : NULL;
    if (!hook) {
        snprintf(notes->trouble, sizeof notes->trouble, "%s", dlerror());
        return NULL;
    }
    *hook = look_up;
    return path;
}
