#include "src/inprocess/sampler/gpu_clock.h"

#include <errno.h>

#include "src/inprocess/sampler/activity.h"
#include "src/inprocess/sampler/background.h"
#include "src/inprocess/sampler/guest.h"

/* Nothing says when a sample's last record has come, so it waits until its place is needed. CUDA
 * queues about a thousand launches, and records are fetched eight times in a turn of the ring. */
#define WAITING 8192
#define FETCH_EVERY (WAITING / 8)
#define CALL_SETS 4096
#define CALLS_IN_SET 4

typedef struct {
    uint64_t sample; /* 0 if unknown */
    uint64_t nanoseconds;
    uint32_t launches;
    bool is_unfinished; /* one of them had not ended when the records were forced out */
} gpu_time;

typedef struct {
    gpu_time time;
    dc_sampled_label *label;
    bool is_first_call;
} waiting_sample;

/* Joins a call's two records. */
typedef struct {
    gpu_time time;
    uint32_t id;
    uint64_t last_use;
} cuda_call;

/* All under dc_guest_lock(). */
static struct {
    waiting_sample samples[WAITING];
    cuda_call calls[CALL_SETS][CALLS_IN_SET];
    dc_count_table counts;
    uint64_t newest, newest_recorded, uses, empty, lost;
} * state;

static atomic_bool is_running;
static char why_not[256];

static dc_guest_mutex recording_lock = {.mutex = PTHREAD_MUTEX_INITIALIZER};
static unsigned open_samples;

/* Takes the place of the one that was used longest ago. */
static cuda_call *call_named(uint32_t id)
{
    cuda_call *set = state->calls[id % CALL_SETS], *found = set;
    for (size_t i = 1; i < CALLS_IN_SET && found->id != id; i++)
        if (set[i].id == id || set[i].last_use < found->last_use)
            found = &set[i];
    if (found->id != id)
        *found = (cuda_call){.id = id};
    found->last_use = ++state->uses;
    return found;
}

static void pass_to_sample(cuda_call *call)
{
    gpu_time *time = &state->samples[call->time.sample % WAITING].time;
    if (!call->time.sample || time->sample != call->time.sample)
        return;
    time->nanoseconds += call->time.nanoseconds;
    time->launches += call->time.launches;
    time->is_unfinished |= call->time.is_unfinished;
    call->time = (gpu_time){.sample = time->sample};
}

static void call_was_in(uint32_t id, uint64_t sample)
{
    cuda_call *call = call_named(id);
    call->time.sample = sample;
    if (sample > state->newest_recorded)
        state->newest_recorded = sample;
    pass_to_sample(call);
}

static void call_launched(uint32_t id, uint64_t start_ns, uint64_t end_ns)
{
    cuda_call *call = call_named(id);
    call->time.launches++;
    if (start_ns && end_ns >= start_ns)
        call->time.nanoseconds += end_ns - start_ns;
    else
        call->time.is_unfinished = true;
    pass_to_sample(call);
}

/* A sample that calls CUDA at all leaves a record. One after the last record is either empty or
 * lost to another user of CUPTI, and to count it as 0 would be a guess. */
static void settle(waiting_sample *waiting)
{
    const gpu_time *time = &waiting->time;
    if (!time->sample)
        return;
    bool is_known = time->sample <= state->newest_recorded && !time->is_unfinished;
    dc_count *count = is_known ? dc_counts_make(&state->counts, waiting->label) : NULL;
    if (count)
        dc_counts_add_time(count, waiting->is_first_call, time->nanoseconds);
    state->lost += !count;
    state->empty += count && time->launches == 0;
    *waiting = (waiting_sample){0};
}

bool dc_gpu_clock_start(void)
{
    static const dc_activity_reader reader = {call_was_in, call_launched};
    if (is_running)
        return false;
    int callers_errno = errno;
    if (!state && !(state = dc_guest_map(sizeof *state)))
        snprintf(why_not, sizeof why_not, "there is no memory for it");
    else
        is_running = dc_activity_start(&reader, why_not, sizeof why_not);
    errno = callers_errno;
    return is_running;
}

void dc_gpu_clock_stop_in_child(void)
{
    if (is_running)
        snprintf(why_not, sizeof why_not, "this process was forked");
    is_running = false;
}

/* Records are on while any thread has a sample open. */
static bool change_open_samples(bool opens)
{
    dc_guest_mutex_lock(&recording_lock);
    bool done = open_samples != (opens ? 0 : 1) || dc_activity_record(opens);
    if (!opens)
        open_samples--;
    else if (done)
        open_samples++;
    dc_guest_mutex_unlock(&recording_lock);
    return done;
}

uint64_t dc_gpu_clock_begin(dc_sampled_label *label, bool is_first_call)
{
    if (!is_running)
        return 0;
    int callers_errno = errno;
    uint64_t sample = 0;
    if (change_open_samples(true)) {
        dc_guest_lock();
        sample = ++state->newest;
        waiting_sample *place = &state->samples[sample % WAITING];
        settle(place);
        *place = (waiting_sample){{.sample = sample}, label, is_first_call};
        dc_guest_unlock();
        if (sample % FETCH_EVERY == 0)
            dc_background_wake();
        dc_activity_enter(sample);
    }
    errno = callers_errno;
    return sample;
}

void dc_gpu_clock_end(bool on_its_own_thread)
{
    if (!is_running)
        return;
    int callers_errno = errno;
    if (on_its_own_thread)
        dc_activity_leave();
    change_open_samples(false);
    errno = callers_errno;
}

void dc_gpu_clock_collect(bool is_final)
{
    if (!is_running)
        return;
    dc_activity_flush(is_final);
    if (!is_final)
        return;
    dc_guest_lock();
    for (size_t i = 0; i < WAITING; i++)
        settle(&state->samples[i]);
    dc_guest_unlock();
}

dc_gpu_clock_state
dc_gpu_clock_read(void (*visit)(const dc_sampled_label *, bool, uint64_t, void *), void *context)
{
    if (!is_running)
        return (dc_gpu_clock_state){.why_not = why_not};
    for (const waiting_sample *waiting = state->samples; waiting < state->samples + WAITING;
         waiting++)
        if (waiting->time.launches && !waiting->time.is_unfinished)
            visit(waiting->label, waiting->is_first_call, waiting->time.nanoseconds, context);
    return (dc_gpu_clock_state){true, "", state->empty, state->lost};
}
