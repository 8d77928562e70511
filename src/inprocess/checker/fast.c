#include "src/inprocess/checker/fast.h"

#include "src/inprocess/checker/lock.h"

#define OUR_HANDLES (UINT64_C(1) << 62) /* above any of the reference's */
#define NEVER UINT64_MAX
#define NO_FINDING ((dc_memo_finding){.rule = DC_RULE_LIMIT})

_Static_assert(DC_RULE_LIMIT <= 64, "a rule is a bit of a word");

/* Taking leases back. */

static void add_memo(dc_check *check, dc_memo *memo)
{
    dc_call call = (memo->key & 0xFF) - 1;
    check->totals.events += memo->begins;
    check->totals.begun[call] += memo->begins;
    if (memo->instance)
        memo->instance->begun[call] += memo->begins;
    if (call != DC_CALL_FENCE)
        check->totals.witnessed += memo->witnessed;
    if (memo->works > 0 && memo->work.kind == DC_WORK_LAUNCH) {
        check->totals.launches += memo->works;
        check->runtimes[memo->work.type].launches[memo->work.ordinal] += memo->works;
    }
    if (memo->works > 0 && memo->stamp && *memo->stamp < check->clock + memo->last_tick)
        *memo->stamp = check->clock + memo->last_tick;
    memo->begins = memo->works = memo->witnessed = 0;
}

static void add_counts(dc_check *check, dc_fast_thread *thread)
{
    for (uint32_t rest = thread->memos_in_use; rest; rest &= rest - 1)
        add_memo(check, &thread->memos[__builtin_ctz(rest)]);
    for (; thread->repeats_in_use; thread->repeats_in_use &= thread->repeats_in_use - 1) {
        int place = __builtin_ctzll(thread->repeats_in_use);
        dc_finding *kept = thread->repeats[place].kept;
        check->totals.raised[kept->rule] += thread->repeats[place].count;
        check->news |= dc_findings_repeat(kept, thread->repeats[place].count);
    }
    check->totals.events += thread->other_events;
    check->clock += thread->ticks;
    thread->other_events = thread->ticks = 0;
}

bool dc_fast_settle(dc_fast *fast)
{
    /* All leases first, since any of them may be reading the counts. */
    for (dc_fast_thread *thread = fast->leases; thread; thread = thread->next_lease) {
        dc_lease held = DC_LEASE_HELD;
        for (unsigned steps = 0;
             !atomic_compare_exchange_strong(&thread->lease, &held, DC_LEASE_NONE);
             held = DC_LEASE_HELD)
            if (!dc_lock_wait(&steps))
                return false;
    }
    for (; fast->leases; fast->leases = fast->leases->next_lease)
        add_counts(fast->check, fast->leases);
    return true;
}

/* They have been counted, and their begins have been judged by their memos. */
static void hand_over(dc_fast_thread *thread)
{
    dc_fast *fast = thread->fast;
    for (const dc_fast_open *ours = thread->opens + 1; ours <= thread->top; ours++) {
        const dc_memo *memo = ours->memo;
        dc_open *open = dc_pairing_open(fast->check, &thread->thread, ours->call,
                                        dc_label_kept(&ours->label), (uint32_t)(memo->key >> 8));
        if (!open)
            continue;
        open->in_a_row = ours->in_a_row;
        open->has_instance = memo->has_instance;
        open->id = memo->id;
        open->faulted = memo->faulted;
        open->witnessed = ours->witnessed;
        open->work = memo->work;
        fast->slots[open->handle % DC_OPEN_MAX] =
            (dc_fast_slot){NEVER, ours->attached, NO_FINDING, thread};
        int entry = dc_map_add(&fast->handed_over, ours->handle);
        if (entry != DC_NONE)
            fast->reference_handles[entry] = open->handle;
    }
    thread->top = thread->opens;
}

void dc_fast_hand_over(dc_fast *fast)
{
    for (dc_fast_thread *thread = fast->threads; thread; thread = thread->next)
        hand_over(thread);
}

/* Giving leases. */

static void forget_memo(dc_fast_thread *thread, dc_memo *memo)
{
    memo->key = memo->quiet_key = 0;
    thread->memos_in_use &= ~(UINT32_C(1) << (memo - thread->memos));
}

static void catch_up(dc_fast_thread *thread)
{
    if (thread->revision == thread->fast->check->revision)
        return;
    hand_over(thread);
    while (thread->memos_in_use)
        forget_memo(thread, &thread->memos[__builtin_ctz(thread->memos_in_use)]);
    thread->revision = thread->fast->check->revision;
}

void dc_fast_lease(dc_fast_thread *thread)
{
    dc_fast *fast = thread->fast;
    if (fast->is_off || thread->lease != DC_LEASE_NONE)
        return;
    catch_up(thread);
    uint64_t events = fast->check->totals.events;
    uint64_t next_power_of_2 = UINT64_C(2) << (63 - __builtin_clzll(events | 1));
    thread->begins_left = (int64_t)((next_power_of_2 - events) / 2 / fast->thread_count);
    thread->next_lease = fast->leases;
    fast->leases = thread;
    atomic_store_explicit(&thread->lease, DC_LEASE_HELD, memory_order_release);
}

/* Asking the reference, and learning from it. */

static void note_finding(void *context, const dc_finding *finding)
{
    dc_fast *fast = context;
    fast->raised_rules |= UINT64_C(1) << finding->rule;
    fast->raised_count++;
    fast->raised = (dc_memo_finding){finding->rule, finding->expected};
}

static bool raised_what_repeats(const dc_fast *fast)
{
    return fast->raised_count <= 1 && !(fast->raised_rules & fast->unrepeated_rules);
}

/* Whether the same callback is judged alike under any label and at any time. */
static bool can_repeat(dc_check *check, const dc_open *open)
{
    const dc_instance *instance = dc_check_instance(check, open);
    if (check->options.forbid_default_instance && open->call == DC_CALL_FENCE &&
        (!instance || instance->number <= DC_DEFAULT_INSTANCE))
        return false;
    if (!open->witnessed)
        return true;
    if (open->broken != DC_RULE_LIMIT || open->work.kind == DC_WORK_DEVICE_WAIT ||
        open->work.ordinal >= DC_ORDINALS_MAX || open->work.type != open->id.type)
        return false;
    return open->work.kind == DC_WORK_MEMSET || !instance || instance->stream == 0 ||
           instance->stream == open->work.stream;
}

static void learn(dc_fast_thread *thread, const dc_open *open, dc_memo_finding at_begin)
{
    dc_fast *fast = thread->fast;
    catch_up(thread);
    dc_memo *memo = dc_fast_memo(thread, open->call, open->devid);
    *memo = (dc_memo){.key = dc_fast_key(open->call, open->devid),
                      .at_begin = at_begin,
                      .at_end = fast->raised,
                      .has_instance = open->has_instance,
                      .faulted = open->faulted,
                      .has_work = open->witnessed,
                      .id = open->id,
                      .work = open->work,
                      .instance = dc_check_instance(fast->check, open)};
    if (at_begin.rule == DC_RULE_LIMIT)
        memo->quiet_key = memo->key;
    thread->memos_in_use |= UINT32_C(1) << (memo - thread->memos);
    if (open->work.kind == DC_WORK_STREAM_WAIT)
        memo->stamp = dc_check_stream_wait(fast->check, open->work.type, open->work.stream);
    else if (open->work.kind == DC_WORK_LAUNCH && memo->instance)
        memo->stamp = &memo->instance->launched_at;
}

static uint64_t begin(dc_fast_thread *thread, const dc_event *event)
{
    dc_fast *fast = thread->fast;
    uint64_t revision = fast->check->revision;
    uint64_t handle = dc_check_event(fast->check, &thread->thread, event);
    if (handle != DC_UNTRACKED)
        fast->slots[handle % DC_OPEN_MAX] =
            (dc_fast_slot){raised_what_repeats(fast) ? revision : NEVER, 0, fast->raised, thread};
    return handle;
}

static uint64_t take_reference_handle(dc_fast *fast, uint64_t handle)
{
    if (handle / OUR_HANDLES != 1)
        return handle;
    if (dc_map_find(&fast->handed_over, handle) == DC_NONE)
        dc_fast_hand_over(fast); /* it may have begun on another thread */
    int entry = dc_map_find(&fast->handed_over, handle);
    if (entry == DC_NONE)
        return fast->check->totals.too_many_open ? DC_UNTRACKED : handle;
    dc_map_remove(&fast->handed_over, entry);
    return fast->reference_handles[entry];
}

static dc_fast_result end(dc_fast_thread *thread, dc_event event)
{
    dc_fast *fast = thread->fast;
    event.handle = take_reference_handle(fast, event.handle);
    /* Its slot keeps what it held until the next begin. */
    const dc_open *open = dc_pairing_find(fast->check, event.handle);
    dc_check_event(fast->check, &thread->thread, &event);
    if (!open)
        return (dc_fast_result){0};
    const dc_fast_slot *slot = &fast->slots[event.handle % DC_OPEN_MAX];
    if (slot->revision == fast->check->revision && slot->thread == thread &&
        open->call == event.call && raised_what_repeats(fast) && can_repeat(fast->check, open))
        learn(thread, open, slot->at_begin);
    return (dc_fast_result){.was_open = true, .attached = slot->attached};
}

/* Whether the innermost callback turns out otherwise than its memo, which is then learnt anew. */
static bool belies_memo(const dc_fast_open *open, const dc_event *event)
{
    const dc_work *work = &event->work;
    bool is_fence = open->call == DC_CALL_FENCE;
    if (event->kind == DC_EVENT_END)
        return is_fence && open->witnessed != open->memo->has_work;
    bool bears = is_fence ? work->kind == DC_WORK_STREAM_WAIT : work->kind == DC_WORK_LAUNCH;
    return event->kind == DC_EVENT_WORK && bears && !dc_fast_is_memos_work(open->memo, work);
}

dc_fast_result dc_fast_event(dc_fast_thread *thread, const dc_event *event)
{
    dc_fast *fast = thread->fast;
    dc_memo *belied =
        thread->top != thread->opens && belies_memo(thread->top, event) ? thread->top->memo : NULL;
    hand_over(thread);
    if (belied)
        forget_memo(thread, belied);
    fast->raised_rules = fast->raised_count = 0;
    fast->raised = NO_FINDING;
    if (event->kind == DC_EVENT_BEGIN)
        return (dc_fast_result){.handle = begin(thread, event)};
    if (event->kind == DC_EVENT_END)
        return end(thread, *event);
    if (event->kind == DC_EVENT_WORK)
        *dc_fast_owner_of(fast, event->work.stream) = thread;
    if (event->kind == DC_EVENT_FINALIZE || event->kind == DC_EVENT_EXIT)
        dc_fast_hand_over(fast);
    dc_check_event(fast->check, &thread->thread, event);
    return (dc_fast_result){0};
}

void dc_fast_attach_slowly(dc_fast_thread *thread, uint64_t handle, uint64_t value)
{
    dc_fast *fast = thread->fast;
    for (dc_fast_open *open = thread->top; open != thread->opens; open--)
        if (open->handle == handle)
            open->attached = value;
    int entry = dc_map_find(&fast->handed_over, handle);
    if (entry != DC_NONE)
        handle = fast->reference_handles[entry];
    if (dc_pairing_find(fast->check, handle))
        fast->slots[handle % DC_OPEN_MAX].attached = value;
}

void dc_fast_start(dc_fast *fast, dc_check *check, dc_check_options options)
{
    options.on_finding = note_finding;
    options.context = fast;
    dc_check_start(check, options);
    memset(fast, 0, offsetof(dc_fast, handed_over));
    dc_map_clear(&fast->handed_over);
    fast->check = check;
}

void dc_fast_add_thread(dc_fast *fast, dc_fast_thread *thread)
{
    thread->fast = fast;
    thread->top = thread->opens;
    thread->opens[0].call = DC_CALL_LIMIT;
    thread->last_handle = OUR_HANDLES | fast->threads_added++ % (1 << 20) << 42;
    thread->next = fast->threads;
    thread->link = &fast->threads;
    if (thread->next)
        thread->next->link = &thread->next;
    fast->threads = thread;
    fast->thread_count++;
}

void dc_fast_remove_thread(dc_fast_thread *thread)
{
    hand_over(thread);
    *thread->link = thread->next;
    if (thread->next)
        thread->next->link = thread->link;
    thread->fast->thread_count--;
}
