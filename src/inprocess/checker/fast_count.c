/* What a thread does within its lease: it counts repeats, and only reads the check. */
#include "src/base/text/hash.h"
#include "src/inprocess/checker/fast.h"

__attribute__((noinline)) static int find_alike(dc_fast_thread *thread, const dc_fast_open *open,
                                                const dc_memo_finding *raised)
{
    dc_finding *wanted = &thread->wanted;
    wanted->rule = raised->rule;
    wanted->call = open->call;
    wanted->expected = raised->expected;
    wanted->reported = (uint32_t)(open->memo->key >> 8);
    dc_label_set(&wanted->label, dc_label_kept(&open->label));
    return dc_findings_find_alike(&thread->fast->check->findings, wanted);
}

bool dc_fast_repeat(dc_fast_thread *thread, const dc_fast_open *open, const dc_memo_finding *raised)
{
    dc_findings *findings = &thread->fast->check->findings;
    const char *label = dc_label_kept(&open->label);
    size_t length = strlen(label);
    bool is_full = findings->count[raised->rule] > DC_FINDINGS_PER_RULE;
    bool is_other = is_full && length <= DC_LABEL_MAX &&
                    !dc_findings_may_have(findings, raised->rule, label, length);
    if (!is_other && raised->rule == DC_RULE_DEFAULT_INSTANCE)
        return false; /* it needs its region */
    int index = is_other ? DC_NONE : find_alike(thread, open, raised);
    unsigned place = 0;
    if (index == DC_NONE && is_full)
        index = DC_FINDINGS_PER_RULE;
    else if (index == DC_NONE || dc_rules[raised->rule].severity == DC_ERROR)
        return false; /* it needs its site */
    else
        place = 1 + (unsigned)index % (DC_FAST_REPEATS - 1);
    dc_finding *kept = &findings->of[raised->rule][index];
    if (!(thread->repeats_in_use >> place & 1)) {
        thread->repeats[place].kept = kept;
        thread->repeats[place].count = 0;
        atomic_signal_fence(memory_order_release);
        thread->repeats_in_use |= UINT64_C(1) << place;
    }
    /* A count that has doubled is due to be stored. */
    if (thread->repeats[place].kept != kept || thread->repeats[place].count + 1 >= kept->count)
        return false;
    thread->repeats[place].count++;
    return true;
}

static bool is_plain(const dc_work *work)
{
    return !work->beneath && !work->unmatched && !work->by_tool;
}

bool dc_fast_is_memos_work(const dc_memo *memo, const dc_work *work)
{
    return memo->has_work && work->kind == memo->work.kind && work->type == memo->work.type &&
           work->ordinal == memo->work.ordinal && work->stream == memo->work.stream &&
           is_plain(work);
}

const dc_fast_thread **dc_fast_owner_of(dc_fast *fast, uint64_t stream)
{
    return &fast->stream_owners[stream * DC_HASH_MULTIPLIER >> 54];
}

bool dc_fast_count_work(dc_fast_thread *thread, const dc_work *work)
{
    dc_fast_open *open = thread->top;
    if (work->kind == DC_WORK_COPY)
        return open != thread->opens || !thread->fast->check->options.forbid_default_instance;
    if (open == thread->opens || !dc_fast_is_memos_work(open->memo, work) ||
        *dc_fast_owner_of(thread->fast, work->stream) != thread)
        return false;
    open->memo->works++;
    open->memo->witnessed += !open->witnessed;
    open->memo->last_tick = ++thread->ticks;
    open->witnessed = true;
    return true;
}

bool dc_fast_try(dc_fast_thread *thread, const dc_event *event, dc_fast_result *result)
{
    switch (event->kind) {
    case DC_EVENT_BEGIN:
        return dc_fast_begin(thread, event->call, event->label ? event->label : "", event->devid,
                             &result->handle, true);
    case DC_EVENT_END:
        result->was_open = dc_fast_end(thread, event->call, event->handle, &result->attached);
        return result->was_open;
    case DC_EVENT_WORK:
        return dc_fast_work(thread, &event->work);
    case DC_EVENT_PUSH_REGION:
    case DC_EVENT_POP_REGION:
        return dc_fast_region(thread, event->kind == DC_EVENT_PUSH_REGION);
    default:
        return false;
    }
}
