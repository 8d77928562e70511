/* The callbacks that the sampler sees; src/inprocess/tool passes on all the others. A kernel takes
 * one of three ways, and //bench counts the instructions of each:
 *
 *   count_kernel()    before its lane's stop: nothing more
 *   begin_at_stop()   due by a period, with no extra switched on: hand it to the child
 *   begin_in_full()   all else: drawing ahead, labels, fences, messages, a thread's first kernel */
#include <errno.h>
#include <inttypes.h>

#include "ref/devid.h"
#include "src/base/text/escape.h"
#include "src/inprocess/sampler/guest.h"
#include "src/inprocess/sampler/summary.h"
#include "src/inprocess/sampler/thread.h"
#include "src/inprocess/tool/chain.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define OUT_OF_LINE __attribute__((noinline))

/* All written during start-up only. */
static dc_sample_settings settings;
static uint64_t period;
static const char *child_path;
static void (*kokkos_fence)(uint32_t devid);
static bool times_samples; /* for the summary */
static bool counts_labels; /* for the summary or the per-label mode */
static bool has_extras;    /* labels, fences or messages */
static dc_begin_callback *child_begin[DC_SAMPLE_KINDS];
static dc_end_callback *child_end[DC_SAMPLE_KINDS];
/* The same, or NULL where there is more to do than call them. */
static dc_begin_callback *shortcut_begin[DC_SAMPLE_KINDS];
static dc_end_callback *shortcut_end[DC_SAMPLE_KINDS];

/* From the thread pointer to each kind's lane in dc_self, which is the same in every thread. The
 * load that finds thread-local storage thus also chooses the lane. */
static ptrdiff_t lane_offset[DC_SAMPLE_KINDS];

/* The empty asm stops compilers from adding the two up once for all uses, which costs an
 * instruction more than leaving the sum to each use's addressing mode. */
static inline dc_id_lane *lane_at(ptrdiff_t *offset)
{
    __asm__ volatile("" : "+r"(*offset));
    return (dc_id_lane *)((char *)__builtin_thread_pointer() + *offset);
}

/* Also when the library loads, so that a kernel before start-up is harmless. */
__attribute__((constructor)) static void choose_lanes(void)
{
    for (dc_call kind = 0; kind < DC_SAMPLE_KINDS; kind++)
        lane_offset[kind] = (intptr_t)&dc_self.lanes[dc_schedule_lane(&settings, kind)] -
                            (intptr_t)__builtin_thread_pointer();
}

static void fence_if_on(uint32_t devid)
{
    if (!settings.fences)
        return;
    if (!kokkos_fence) {
        DC_SAY_ONCE("this Kokkos gives tools no way to fence, so the sampler does not");
        return;
    }
    kokkos_fence(devid);
    if (settings.verbosity > 1) /* spelt as kokkos-tools does, for scripts that read it */
        dc_guest_trace("Sampler utility sucessfully invoked tool-induced fence on device %u.",
                       dc_devid_unpack(devid).device);
}

static void trace_sample(bool reaches_child, uint64_t number, const char *step)
{
    if (settings.verbosity && reaches_child)
        dc_guest_trace("sample %" PRIu64 " %s", number, step);
}

OUT_OF_LINE static void begin_with_extras(dc_slot *slot, dc_call kind, const char *label)
{
    trace_sample(child_begin[kind], slot->number, "calling child-begin function...");
    fence_if_on(slot->devid);
    if (child_begin[kind])
        child_begin[kind](label, slot->devid, &slot->child_id);
    trace_sample(child_begin[kind], slot->number, "finished with child-begin function.");
    if (times_samples)
        slot->began_ns = dc_guest_now_ns();
}

OUT_OF_LINE static void end_in_full(dc_slot *slot, dc_call kind)
{
    trace_sample(child_end[kind], slot->number, "calling child-end function...");
    if (child_end[kind] || times_samples)
        fence_if_on(slot->devid);
    uint64_t ended_ns = times_samples ? dc_guest_now_ns() : 0;
    if (child_end[kind])
        child_end[kind](slot->child_id);
    trace_sample(child_end[kind], slot->number, "finished with child-end function.");
    if (times_samples)
        dc_labels_add_time(slot->label, slot->is_first_call, ended_ns - slot->began_ns);
    dc_thread_close_slot(slot);
}

/* Returns an id for the kernel, from the stream that no thread has. */
OUT_OF_LINE static uint64_t go_without_memory(void)
{
    static _Atomic uint64_t last_id = DC_SLOT_OPEN - 1;
    DC_SAY_ONCE("the sampler is out of memory, and passes on no kernel until there is some");
    return last_id--;
}

OUT_OF_LINE static void begin_in_full(const char *label, uint32_t devid, uint64_t *id, dc_call kind)
{
    bool is_counted = dc_self.share && dc_self.share->lanes_lent;
    dc_share *share = dc_self.share ? dc_self.share : dc_thread_join(&settings, !counts_labels);
    if (!share) {
        *id = go_without_memory();
        return;
    }
    dc_id_lane *lanes = dc_thread_lanes(share), *lane = &lanes[dc_schedule_lane(&settings, kind)];
    if (!is_counted)
        *id = lane->next++;
    bool due = *id == lane->stop && dc_schedule_pass_stop(&share->schedule, lane);
    dc_label_entry *entry = counts_labels ? dc_labels_find(label) : NULL;
    bool is_first_call = entry && entry->calls++ < settings.first_calls;
    dc_begin_callback *child = child_begin[kind];
    if (!(due || is_first_call) || !(child || times_samples))
        return;
    if (!dc_self.free_slots && !(dc_self.free_slots = dc_slots_collect(&share->slots))) {
        *id = go_without_memory();
        return;
    }
    dc_slot *slot = dc_slots_open(&dc_self.free_slots);
    *id = slot->id;
    if (child && !has_extras) {
        child(label, devid, &slot->child_id);
        return;
    }
    slot->number = dc_schedule_kernel_number(&share->schedule, lanes);
    slot->label = entry;
    slot->devid = devid;
    slot->is_first_call = is_first_call;
    begin_with_extras(slot, kind, label);
}

static inline void begin_at_stop(const char *label, uint32_t devid, uint64_t *id, dc_call kind)
{
    dc_slot *slot = dc_self.free_slots;
    dc_begin_callback *child = shortcut_begin[kind];
    if (!child || !slot) {
        begin_in_full(label, devid, id, kind);
        return;
    }
    ptrdiff_t offset = lane_offset[kind];
    lane_at(&offset)->stop += period;
    *id = dc_slots_open(&dc_self.free_slots)->id;
    child(label, devid, &slot->child_id);
}

/* Gives the kernel its id, and says whether that is all there is to do. */
static inline bool count_kernel(uint64_t *id, dc_call kind)
{
    ptrdiff_t offset = lane_offset[kind];
    uint64_t next = *id = lane_at(&offset)->next;
    lane_at(&offset)->next = next + 1;
    return next < lane_at(&offset)->stop;
}

static inline void end(uint64_t id, dc_call kind)
{
    if (LIKELY(!(id & DC_SLOT_OPEN)))
        return;
    dc_slot *slot = dc_slots_find(id);
    if (!slot)
        return;
    dc_end_callback *child = shortcut_end[kind];
    if (!child) {
        end_in_full(slot, kind);
        return;
    }
    uint64_t child_id = slot->child_id;
    dc_thread_close_slot(slot);
    child(child_id);
}

/* Inlined, the longer way would cost the short one registers. */
#define SAMPLE(name, kind)                                                                         \
    OUT_OF_LINE static void name##_at_stop(const char *label, uint32_t devid, uint64_t *id)        \
    {                                                                                              \
        begin_at_stop(label, devid, id, kind);                                                     \
    }                                                                                              \
    void kokkosp_begin_parallel_##name(const char *label, uint32_t devid, uint64_t *id)            \
    {                                                                                              \
        if (!LIKELY(count_kernel(id, kind)))                                                       \
            name##_at_stop(label, devid, id);                                                      \
    }                                                                                              \
    void kokkosp_end_parallel_##name(uint64_t id)                                                  \
    {                                                                                              \
        end(id, kind);                                                                             \
    }

SAMPLE(for, DC_CALL_FOR)
SAMPLE(reduce, DC_CALL_REDUCE)
SAMPLE(scan, DC_CALL_SCAN)

static void connect_child(dc_call kind, dc_begin_callback *on_begin, dc_end_callback *on_end)
{
    child_begin[kind] = on_begin;
    child_end[kind] = on_begin ? on_end : NULL;
    shortcut_begin[kind] = has_extras || !period ? NULL : child_begin[kind];
    shortcut_end[kind] = has_extras ? NULL : child_end[kind];
}

void kokkosp_init_library(int load_sequence, uint64_t version, uint32_t count, void *devices)
{
    int callers_errno = errno;
    dc_settings_from_environment(&settings);
    period = dc_schedule_period(&settings);
    times_samples = dc_summary_prepare(&settings);
    counts_labels = times_samples || settings.first_calls;
    has_extras = counts_labels || settings.fences || settings.verbosity;
    choose_lanes();
    dc_thread_restart();
    dc_labels_clear();

    child_path = dc_chain_open(load_sequence);
    connect_child(DC_CALL_FOR, dc_next.begin_parallel_for, dc_next.end_parallel_for);
    connect_child(DC_CALL_REDUCE, dc_next.begin_parallel_reduce, dc_next.end_parallel_reduce);
    connect_child(DC_CALL_SCAN, dc_next.begin_parallel_scan, dc_next.end_parallel_scan);
    if (!child_path && !times_samples)
        DC_SAY_ONCE("the sampler has no tool to pass samples to; list one after it in "
                    "KOKKOS_TOOLS_LIBS, or set DEVCHECK_SAMPLER_SUMMARY=on");
    if (settings.verbosity)
        dc_settings_trace(&settings, child_path);
    errno = callers_errno;
    dc_chain_start(version, count, devices);
}

void kokkosp_request_tool_settings(uint32_t count, dc_tool_settings *wishes)
{
    dc_chain_ask_settings(count, wishes);
    if (wishes->requires_global_fencing && !settings.fences_chosen)
        DC_SAY_ONCE("'%s' asks for fencing, but KOKKOS_TOOLS_GLOBALFENCES is unset, so its GPU "
                    "timings measure only the launch; set it to on to fence the samples",
                    dc_shown(child_path).text);
    wishes->requires_global_fencing = false; /* Kokkos would fence every kernel */
}

void kokkosp_provide_tool_programming_interface(uint32_t count, dc_tool_interface interface)
{
    kokkos_fence = count ? interface.fence : NULL;
    DC_FORWARD(provide_tool_programming_interface, count, interface);
}

void kokkosp_finalize_library(void)
{
    if (dc_next.finalize_library)
        dc_next.finalize_library();
    int callers_errno = errno;
    if (times_samples)
        dc_summary_write(&settings);
    errno = callers_errno;
}
