/* The fast twin of ref/check. It gives the same totals and findings, which props/check holds.
 *
 * Nearly every callback repeats an earlier one and changes only counts. So a thread keeps a memo of
 * each callback that the reference has judged without learning anything. While it holds a lease,
 * it counts repeats in memory of its own, and may read the check. Any other event goes to
 * dc_fast_event(), which takes all leases back, adds their counts to the check, and asks the
 * reference. Memos hold as long as the check's revision does.
 *
 * The inline functions need no lock, and return false if they have done nothing. Calls of the
 * others must not overlap. */
#ifndef DC_FAST_H
#define DC_FAST_H

#include <stdatomic.h>

#include "ref/pairing.h"
#include "src/inprocess/checker/label.h"

#define DC_FAST_MEMOS 32u
#define DC_FAST_DEPTH 4u
#define DC_FAST_REPEATS 64u
#define DC_FAST_STREAMS 1024u

typedef enum {
    DC_LEASE_NONE,
    DC_LEASE_HELD,
    DC_LEASE_IN_USE
} dc_lease;

/* A finding that a callback raises each time, under whatever label it has. */
typedef struct {
    dc_rule rule; /* DC_RULE_LIMIT for none */
    int64_t expected;
} dc_memo_finding;

typedef struct {
    alignas(256) uint64_t key; /* of the call and the id; 0 for none */
    uint64_t quiet_key;        /* the same, unless the begin raises a finding */
    dc_memo_finding at_begin, at_end;
    bool has_instance, faulted, has_work;
    dc_devid id;
    dc_work work;
    dc_instance *instance;
    uint64_t *stamp; /* the time in the check that the work sets, or NULL */
    /* Not yet added to the check: */
    uint64_t begins, works, witnessed, last_tick;
} dc_memo;

/* An open callback of which the reference has not been told. */
typedef struct {
    uint64_t handle, attached;
    dc_memo *memo;
    uint32_t in_a_row;
    bool witnessed;
    dc_call call;
    dc_kept_label label;
} dc_fast_open;

/* What each kernel uses comes first. */
typedef struct dc_fast_thread {
    _Atomic dc_lease lease;
    int64_t begins_left; /* until the count of events is due to be stored */
    uint64_t last_handle, other_events, ticks;
    dc_fast_open *top;
    struct dc_fast *fast;
    dc_thread thread;
    uint64_t revision;
    uint32_t memos_in_use; /* a bit each */
    uint64_t repeats_in_use;
    struct dc_fast_thread *next_lease, *next, **link;
    dc_memo memos[DC_FAST_MEMOS];
    dc_fast_open opens[1 + DC_FAST_DEPTH]; /* the first matches nothing */
    struct {
        dc_finding *kept;
        uint64_t count;
    } repeats[DC_FAST_REPEATS];
    dc_finding wanted; /* to look a repeat up by */
} dc_fast_thread;

/* What is kept beside each open callback of the reference. */
typedef struct {
    uint64_t revision; /* before its begin; UINT64_MAX if it cannot become a memo */
    uint64_t attached;
    dc_memo_finding at_begin;
    const dc_fast_thread *thread; /* that began it; only compared */
} dc_fast_slot;

typedef struct dc_fast {
    dc_check *check;
    bool is_off;               /* every event is to reach the reference */
    uint64_t unrepeated_rules; /* a bit for each whose findings are always to reach it */
    /* The order of launches and waits matters within a stream, so one thread at most counts them.
     */
    const dc_fast_thread *stream_owners[DC_FAST_STREAMS];
    dc_fast_thread *threads, *leases;
    uint64_t thread_count, threads_added;
    uint64_t raised_rules; /* by the last event, a bit each */
    uint32_t raised_count;
    dc_memo_finding raised;
    dc_map handed_over; /* our handles of callbacks that the reference has taken on */
    uint64_t reference_handles[DC_MAP_MAX];
    dc_fast_slot slots[DC_OPEN_MAX];
} dc_fast;

/* Starts the check as well, and takes its `on_finding` and `context`. */
void dc_fast_start(dc_fast *fast, dc_check *check, dc_check_options options);

/* `thread` is zeroed. It may be removed only after dc_fast_settle(). */
void dc_fast_add_thread(dc_fast *fast, dc_fast_thread *thread);
void dc_fast_remove_thread(dc_fast_thread *thread);

/* Gives a lease to a thread that has none, and disturbs no other. */
void dc_fast_lease(dc_fast_thread *thread);

/* Takes every lease back, and adds the counts to the check. False if a thread never let go. */
bool dc_fast_settle(dc_fast *fast);

/* After that, tells the reference of every thread's open callbacks. */
void dc_fast_hand_over(dc_fast *fast);

typedef struct {
    uint64_t handle;   /* of a begin */
    bool was_open;     /* for an end, and then */
    uint64_t attached; /* is what was attached to it */
} dc_fast_result;

/* Calls the inline function that fits, if there is one, and so needs no lock. */
bool dc_fast_try(dc_fast_thread *thread, const dc_event *event, dc_fast_result *result);

/* After dc_fast_settle(). */
dc_fast_result dc_fast_event(dc_fast_thread *thread, const dc_event *event);

/* Keeps a value with the thread's newest open callback, which has `handle`. */
void dc_fast_attach_slowly(dc_fast_thread *thread, uint64_t handle, uint64_t value);

/* The rest of these are for fast.c and the functions below. */
bool dc_fast_is_memos_work(const dc_memo *memo, const dc_work *work);
const dc_fast_thread **dc_fast_owner_of(dc_fast *fast, uint64_t stream);
bool dc_fast_repeat(dc_fast_thread *thread, const dc_fast_open *open,
                    const dc_memo_finding *raised);
bool dc_fast_count_work(dc_fast_thread *thread, const dc_work *work);

static inline bool dc_fast_enter(dc_fast_thread *thread)
{
    dc_lease held = DC_LEASE_HELD;
    return atomic_compare_exchange_strong_explicit(&thread->lease, &held, DC_LEASE_IN_USE,
                                                   memory_order_acquire, memory_order_relaxed);
}

static inline bool dc_fast_leave(dc_fast_thread *thread, bool result)
{
    atomic_store_explicit(&thread->lease, DC_LEASE_HELD, memory_order_release);
    return result;
}

static inline uint64_t dc_fast_key(dc_call call, uint32_t devid)
{
    return (uint64_t)devid << 8 | (call + 1);
}

static inline dc_memo *dc_fast_memo(dc_fast_thread *thread, dc_call call, uint32_t devid)
{
    return &thread->memos[(devid * 0x9E3779B1u + call * (UINT32_C(1) << 27)) >> 27];
}

/* Without `with_findings`, a constant, it calls nothing, and so saves no registers. */
static inline bool dc_fast_begin(dc_fast_thread *thread, dc_call call, const char *label,
                                 uint32_t devid, uint64_t *handle, bool with_findings)
{
    if (!dc_fast_enter(thread))
        return false;
    dc_memo *memo = dc_fast_memo(thread, call, devid);
    if ((with_findings ? memo->key : memo->quiet_key) != dc_fast_key(call, devid) ||
        thread->top == &thread->opens[DC_FAST_DEPTH] || --thread->begins_left < 0)
        return dc_fast_leave(thread, false);
    dc_fast_open *open = thread->top + 1;
    open->memo = memo;
    open->call = call;
    open->witnessed = false;
    dc_label_keep(&open->label, label);
    if (with_findings && !memo->quiet_key && !dc_fast_repeat(thread, open, &memo->at_begin))
        return dc_fast_leave(thread, false);
    memo->begins++;
    open->in_a_row = ++thread->thread.begins_in_a_row[call];
    open->handle = *handle = ++thread->last_handle;
    atomic_signal_fence(memory_order_release); /* a handler may end the run at any point */
    thread->top = open;
    return dc_fast_leave(thread, true);
}

static inline bool dc_fast_attach(dc_fast_thread *thread, uint64_t handle, uint64_t value)
{
    if (!dc_fast_enter(thread))
        return false;
    if (thread->top->handle != handle)
        return dc_fast_leave(thread, false);
    thread->top->attached = value;
    return dc_fast_leave(thread, true);
}

static inline bool dc_fast_end(dc_fast_thread *thread, dc_call call, uint64_t handle,
                               uint64_t *attached)
{
    if (!dc_fast_enter(thread))
        return false;
    dc_fast_open *open = thread->top;
    if (open->handle != handle || open->call != call)
        return dc_fast_leave(thread, false);
    /* A kernel whose work was not seen raises no more than one whose work was. A fence may. */
    if (call == DC_CALL_FENCE) {
        const dc_memo *memo = open->memo;
        if (open->witnessed != memo->has_work ||
            (memo->at_end.rule != DC_RULE_LIMIT && !dc_fast_repeat(thread, open, &memo->at_end)))
            return dc_fast_leave(thread, false);
    }
    *attached = open->attached;
    thread->top = open - 1;
    thread->other_events++;
    thread->thread.begins_in_a_row[call] = 0;
    return dc_fast_leave(thread, true);
}

static inline bool dc_fast_work(dc_fast_thread *thread, const dc_work *work)
{
    return dc_fast_enter(thread) && dc_fast_leave(thread, dc_fast_count_work(thread, work));
}

/* A region's name matters only where the default instance is forbidden. */
static inline bool dc_fast_region(dc_fast_thread *thread, bool is_push)
{
    if (!dc_fast_enter(thread))
        return false;
    const dc_check_options *options = &thread->fast->check->options;
    if (options->forbid_default_instance || options->forbidden_region ||
        options->forbidden_pattern_count || --thread->begins_left < 0)
        return dc_fast_leave(thread, false);
    if (is_push)
        thread->thread.depth++;
    else if (thread->thread.depth > 0)
        thread->thread.depth--;
    thread->other_events++;
    return dc_fast_leave(thread, true);
}

#endif
