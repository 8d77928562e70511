#include "src/command/conform/recorder.h"

#include "src/base/system/clock.h"

#define ENOUGH_CPU_SECONDS 0.4
#define ENOUGH_SECONDS 10.0
#define ENOUGH_PAUSES 3000

static struct {
    const dc_scenario *scenario;
    dc_notes *notes;
    bool marks_memory;
    double started, cpu_before;
} recorder;

static _Thread_local dc_thread_notes *own;
static _Thread_local dc_pair *current_pair;

void dc_recorder_start(const dc_scenario *scenario, dc_notes *notes)
{
    recorder.scenario = scenario;
    recorder.notes = notes;
    recorder.marks_memory =
        scenario->watch == DC_WATCH_MEMORY && dc_program_threads(&scenario->program) == 1;
    own = &notes->threads[0];
}

dc_thread_notes *dc_recorder_thread(void)
{
    return own ? own : &recorder.notes->threads[DC_THREADS_MAX];
}

dc_pair *dc_recorder_pair(void)
{
    return current_pair;
}

void dc_recorder_note_pair(dc_pair_fault fault, dc_call call)
{
    if (fault == DC_PAIR_SOUND || recorder.notes->pair_fault != DC_PAIR_SOUND)
        return;
    recorder.notes->pair_fault = fault;
    recorder.notes->pair_call = call;
}

/* Returns where the thread was, for a callback may be entered from within another. */
static uint32_t move_to(dc_thread_notes *thread, uint32_t inside)
{
    uint32_t before = thread->inside;
    thread->inside = inside;
    uint64_t progress = atomic_load_explicit(&thread->progress, memory_order_relaxed);
    if (!before || !inside) /* a callback that asks for fence after fence is getting nowhere */
        atomic_store_explicit(&thread->progress, progress + 1, memory_order_relaxed);
    return before;
}

static void deliver(const dc_tool_call *call, const char *label, dc_slot *slot)
{
    dc_thread_notes *thread = dc_recorder_thread();
    thread->raised[call->callback]++;
    uint32_t outer = move_to(thread, call->callback + 1);
    dc_player_deliver(call, label, slot);
    move_to(thread, outer);
}

static void note_id(uint64_t id)
{
    dc_thread_notes *thread = dc_recorder_thread();
    if (thread->ids++ == 0 || id < thread->lowest_id)
        thread->lowest_id = id;
    if (id > thread->highest_id)
        thread->highest_id = id;
    thread->repeated_ids += dc_host_id_repeats(id);
}

static void deliver_in_pair(const dc_tool_call *call, const char *label, dc_slot *slot,
                            dc_call kind)
{
    _Static_assert(sizeof(dc_pair) <= sizeof slot->notes, "a slot holds a pair");
    dc_pair pair = {.call = kind}, *outer = current_pair;
    if (call->callback == dc_end_of(kind)) {
        memcpy(&pair, slot->notes, sizeof pair);
        pair.ending = true;
    }
    current_pair = &pair;
    deliver(call, label, slot);
    current_pair = outer;
    memcpy(slot->notes, &pair, sizeof pair);
    if (pair.ending)
        dc_recorder_note_pair(dc_pair_close(&pair), kind);
    else if (recorder.scenario->watch == DC_WATCH_IDS && kind != DC_CALL_FENCE &&
             recorder.notes->exports & DC_ONLY(dc_begin_of(kind)))
        note_id(slot->id);
}

void dc_recorder_observe(const dc_tool_call *call, const char *label, dc_slot *slot)
{
    for (dc_call kind = 0; kind < DC_CALL_COUNT; kind++) {
        if (call->callback == dc_begin_of(kind) || call->callback == dc_end_of(kind)) {
            deliver_in_pair(call, label, slot, kind);
            return;
        }
    }
    deliver(call, label, slot);
}

static void mark_memory(uint32_t rounds)
{
    uint64_t *marks = recorder.notes->memory;
    marks[0] = marks[1];
    marks[1] = marks[2];
    marks[2] = dc_host_memory();
    recorder.notes->memory_rounds = rounds;
}

static bool has_played_enough(uint32_t played)
{
    if (played & (played - 1)) /* the clocks are slow to read */
        return dc_rounds_pauses() >= ENOUGH_PAUSES;
    if (recorder.marks_memory)
        mark_memory(played);
    return recorder.scenario->order != DC_APART &&
           (dc_clock_seconds(CLOCK_PROCESS_CPUTIME_ID) - recorder.cpu_before > ENOUGH_CPU_SECONDS ||
            dc_clock_seconds(CLOCK_MONOTONIC) - recorder.started > ENOUGH_SECONDS);
}

void dc_recorder_start_rounds(void)
{
    recorder.started = dc_clock_seconds(CLOCK_MONOTONIC);
    recorder.cpu_before = dc_clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
}

bool dc_recorder_go_on(uint32_t thread, uint32_t played)
{
    own = &recorder.notes->threads[thread];
    if (played > 0 && has_played_enough(played))
        return false;
    if (played <= recorder.scenario->repeats)
        own->rounds = played + 1;
    return true;
}
