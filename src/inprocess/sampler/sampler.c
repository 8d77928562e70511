/* The kernel callbacks; src/inprocess/tool passes on all the others. The thread that has the first
 * share takes a short way where it can, and //bench counts their instructions:
 *
 *   begin()               no sample is due: count down
 *   begin_by_period()     a sample is due, with no extra switched on: hand it to the child
 *   begin_by_chance()     the same after drawing ahead
 *   begin_known_label()   no sample is due, and the label is the one that came next the last time
 *
 * All else goes through begin_in_full(), which gives the same result for any kernel. */
#include "src/inprocess/sampler/sampler.h"

#include <inttypes.h>
#include <string.h>

#include "src/inprocess/sampler/fences.h"
#include "src/inprocess/sampler/guest.h"
#include "src/inprocess/sampler/thread.h"
#include "src/inprocess/sampler/timing.h"
#include "src/inprocess/tool/chain.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define OUT_OF_LINE __attribute__((noinline))

/* Sets the ids of begin_in_full() apart from the values of a counter. */
#define NUMBERED_ID (UINT64_C(1) << 62)

/* All written during the first start-up only. */
static const dc_sample_settings *settings;
static int64_t steps_of_period;
static bool times_samples; /* for the summary */
static bool counts_labels; /* for the summary or the per-label mode */
static bool has_extras;    /* labels, fences or messages */
static size_t counter_of[DC_SAMPLE_KINDS];
static dc_begin_callback *child_begin[DC_SAMPLE_KINDS];
static dc_end_callback *child_end[DC_SAMPLE_KINDS];
static dc_end_callback
    *shortcut_end[DC_SAMPLE_KINDS];                 /* the same, or NULL if there is more to do */
static dc_begin_callback *at_stop[DC_SAMPLE_KINDS]; /* for DC_WAY_COUNT_DOWN */

static dc_share *const first = &dc_thread_first_share;

static void trace_sample(bool reaches_child, uint64_t number, const char *step)
{
    if (settings->verbosity && reaches_child)
        dc_guest_trace("sample %" PRIu64 " %s", number, step);
}

OUT_OF_LINE static void begin_with_extras(dc_sample_slot *slot, dc_call kind, const char *label)
{
    trace_sample(child_begin[kind], slot->number, "calling child-begin function...");
    if (settings->fences)
        dc_fences_wait(slot->devid, settings->verbosity > 1);
    if (child_begin[kind])
        child_begin[kind](label, slot->devid, &slot->child_id);
    trace_sample(child_begin[kind], slot->number, "finished with child-begin function.");
    if (times_samples)
        dc_timing_begin(slot);
}

OUT_OF_LINE static void end_in_full(dc_sample_slot *slot, dc_call kind)
{
    trace_sample(child_end[kind], slot->number, "calling child-end function...");
    bool is_fenced = settings->fences && (child_end[kind] || times_samples) &&
                     dc_fences_wait(slot->devid, settings->verbosity > 1);
    if (times_samples)
        dc_timing_end(slot, is_fenced);
    if (child_end[kind])
        child_end[kind](slot->child_id);
    trace_sample(child_end[kind], slot->number, "finished with child-end function.");
    dc_thread_close_slot(slot);
}

/* Returns an id for the kernel, from the range that no share has. */
OUT_OF_LINE static uint64_t go_without_memory(void)
{
    static _Atomic uint64_t last_id = DC_SLOT_OPEN - 1;
    if (settings) /* a kernel before start-up is harmless */
        DC_SAY_ONCE("the sampler is out of memory, and passes on no kernel until there is some");
    return last_id--;
}

/* Counts the call if its label is the one that came next the last time. */
static inline bool count_expected_label(dc_share *share, const char *text)
{
    if (!LIKELY(!strcmp(text, share->last_count->next_text)))
        return false;
    share->last_count = share->last_count->next;
    dc_counts_add_call(share->last_count);
    return true;
}

/* Returns whether the call is among the label's first. */
OUT_OF_LINE static bool count_label(dc_share *share, const char *text, dc_sampled_label **out)
{
    dc_sampled_label *label = *out = dc_labels_find(text);
    bool is_first_call = dc_labels_take_first_call(label, settings->first_calls);
    dc_count *count = dc_thread_count(share, label);
    if (!count)
        return is_first_call;
    dc_counts_add_call(count);
    if (!is_first_call && label->index > 0)
        dc_thread_note_label(share, count, label->text);
    return is_first_call;
}

OUT_OF_LINE static void begin_sample(const char *label, uint32_t devid, uint64_t *id, dc_call kind,
                                     dc_share *share, dc_sampled_label *entry, bool is_first_call)
{
    if (!share->free_slots &&
        !(share->free_slots = dc_slots_collect(share, &share->returned_slots))) {
        *id = go_without_memory();
        return;
    }
    dc_sample_slot *slot = dc_slots_open(&share->free_slots);
    slot->number = *id - NUMBERED_ID;
    *id = slot->id;
    if (!has_extras && child_begin[kind]) {
        child_begin[kind](label, devid, &slot->child_id);
        return;
    }
    slot->label = entry;
    slot->devid = devid;
    slot->is_first_call = is_first_call;
    begin_with_extras(slot, kind, label);
}

OUT_OF_LINE static void begin_in_full(const char *label, uint32_t devid, uint64_t *id, dc_call kind)
{
    dc_share *share =
        dc_thread_is(&dc_thread_ways.thread[DC_WAY_COUNT_LABELS]) ? first : dc_thread_share();
    if (!share) {
        *id = go_without_memory();
        return;
    }
    *id = NUMBERED_ID | (uint64_t)share->sequence << DC_SHARE_ID_BITS | ++share->kernels;
    int64_t *counter = &share->counters[counter_of[kind]];
    bool due = false;
    if ((*counter -= DC_COUNTER_STEP) < 0) { /* as it still is if a short way has found the stop */
        dc_schedule_step step = dc_schedule_pass_stop(&share->schedule);
        dc_thread_start_run(share, counter, step.run * DC_COUNTER_STEP);
        due = step.is_due;
    }
    if (!due && share != first && share->last_count && label && count_expected_label(share, label))
        return;
    dc_sampled_label *entry = NULL;
    bool is_first_call = counts_labels && count_label(share, label, &entry);
    if ((due || is_first_call) && (child_begin[kind] || times_samples))
        begin_sample(label, devid, id, kind, share, entry, is_first_call);
}

static inline int64_t *first_counter(dc_call kind)
{
    return &first->counters[kind == DC_CALL_FOR ? 0 : counter_of[kind]];
}

static inline void hand_to_child(const char *label, uint32_t devid, uint64_t *id, dc_call kind)
{
    dc_sample_slot *slot = dc_slots_open(&first->free_slots);
    *id = slot->id;
    child_begin[kind](label, devid, &slot->child_id);
}

static inline void begin_by_period(const char *label, uint32_t devid, uint64_t *id, dc_call kind)
{
    if (!first->free_slots) {
        begin_in_full(label, devid, id, kind);
        return;
    }
    dc_thread_start_run(first, first_counter(kind), steps_of_period);
    hand_to_child(label, devid, id, kind);
}

static inline void begin_by_chance(const char *label, uint32_t devid, uint64_t *id, dc_call kind)
{
    if (!first->free_slots) {
        begin_in_full(label, devid, id, kind);
        return;
    }
    dc_schedule_step step = dc_schedule_pass_stop(&first->schedule);
    dc_thread_start_run(first, &first->counters[0], step.run * DC_COUNTER_STEP);
    if (step.is_due)
        hand_to_child(label, devid, id, kind);
    else
        *id = (uint64_t)first->counters[0];
}

/* Steps the counter, and gives the kernel its id unless it is the stop. */
static inline bool count_down(uint64_t *id, dc_call kind)
{
    int64_t *counter = first_counter(kind);
    if (!LIKELY((*counter -= DC_COUNTER_STEP) >= 0))
        return false;
    *id = (uint64_t) * (volatile int64_t *)counter; /* so that the step is made in memory */
    return true;
}

static inline void begin_known_label(const char *label, uint32_t devid, uint64_t *id, dc_call kind)
{
    if (!LIKELY(label && count_down(id, kind))) {
        begin_in_full(label, devid, id, kind);
        return;
    }
    /* On the stack, these cost less than the registers that would outlive the call. */
    const char *volatile kept_label = label;
    uint64_t *volatile kept_id = id;
    volatile uint32_t kept_devid = devid;
    if (!count_expected_label(first, label)) {
        *first_counter(kind) += DC_COUNTER_STEP;
        begin_in_full(kept_label, kept_devid, kept_id, kind);
    }
}

static inline void begin(const char *label, uint32_t devid, uint64_t *id, dc_call kind,
                         dc_begin_callback *known_label)
{
    if (LIKELY(dc_thread_is(&dc_thread_ways.thread[DC_WAY_COUNT_DOWN]))) {
        if (!count_down(id, kind))
            at_stop[kind](label, devid, id);
    } else if (dc_thread_is(&dc_thread_ways.thread[DC_WAY_COUNT_LABELS])) {
        known_label(label, devid, id);
    } else {
        begin_in_full(label, devid, id, kind);
    }
}

static inline void end(uint64_t id, dc_call kind)
{
    if (LIKELY(!(id & DC_SLOT_OPEN)))
        return;
    dc_sample_slot *slot = dc_slots_find(id);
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

/* Inlined, the longer ways would cost the shortest one registers. */
#define WAY(name, way, kind)                                                                       \
    OUT_OF_LINE static void name##_##way(const char *label, uint32_t devid, uint64_t *id)          \
    {                                                                                              \
        begin_##way(label, devid, id, kind);                                                       \
    }

#define SAMPLE(name, kind)                                                                         \
    WAY(name, by_period, kind)                                                                     \
    WAY(name, by_chance, kind)                                                                     \
    WAY(name, known_label, kind)                                                                   \
    WAY(name, in_full, kind)                                                                       \
    void kokkosp_begin_parallel_##name(const char *label, uint32_t devid, uint64_t *id)            \
    {                                                                                              \
        begin(label, devid, id, kind, name##_known_label);                                         \
    }                                                                                              \
    void kokkosp_end_parallel_##name(uint64_t id)                                                  \
    {                                                                                              \
        end(id, kind);                                                                             \
    }

SAMPLE(for, DC_CALL_FOR)
SAMPLE(reduce, DC_CALL_REDUCE)
SAMPLE(scan, DC_CALL_SCAN)

static void connect_kind(dc_call kind, dc_begin_callback *on_begin, dc_end_callback *on_end)
{
    static dc_begin_callback *const in_full[] = {for_in_full, reduce_in_full, scan_in_full};
    static dc_begin_callback *const by_period[] = {for_by_period, reduce_by_period, scan_by_period};
    static dc_begin_callback *const by_chance[] = {for_by_chance, reduce_by_chance, scan_by_chance};
    child_begin[kind] = on_begin;
    child_end[kind] = on_begin ? on_end : NULL;
    shortcut_end[kind] = has_extras ? NULL : child_end[kind];
    if (has_extras || !on_begin)
        at_stop[kind] = in_full[kind];
    else
        at_stop[kind] = dc_schedule_period(settings) ? by_period[kind] : by_chance[kind];
}

void dc_sampler_prepare(const dc_sample_settings *chosen, bool wants_times)
{
    settings = chosen;
    steps_of_period = ((int64_t)dc_schedule_period(settings) - 1) * DC_COUNTER_STEP;
    times_samples = wants_times;
    counts_labels = times_samples || settings->first_calls;
    has_extras = counts_labels || settings->fences || settings->verbosity;
    for (dc_call kind = 0; kind < DC_SAMPLE_KINDS; kind++) {
        counter_of[kind] = settings->period ? kind : 0;
        connect_kind(kind, NULL, NULL); /* the next tool may launch kernels as it is loaded */
    }
    /* Messages give a kernel's number, which only begin_in_full() keeps. */
    dc_thread_restart(settings, settings->verbosity ? DC_WAY_IN_FULL
                                : counts_labels     ? DC_WAY_COUNT_LABELS
                                                    : DC_WAY_COUNT_DOWN);
}

void dc_sampler_connect(void)
{
    connect_kind(DC_CALL_FOR, dc_next.begin_parallel_for, dc_next.end_parallel_for);
    connect_kind(DC_CALL_REDUCE, dc_next.begin_parallel_reduce, dc_next.end_parallel_reduce);
    connect_kind(DC_CALL_SCAN, dc_next.begin_parallel_scan, dc_next.end_parallel_scan);
}
