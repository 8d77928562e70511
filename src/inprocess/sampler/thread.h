/* Each thread's share of the sampler. A thread that ends leaves its share to the next that starts,
 * so memory follows the most threads at once, and short-lived threads still complete periods.
 *
 * There is no thread-local variable. The static kind may be used up when a library loads, and the
 * dynamic kind allocates at its first use. Most programs launch from one thread, which finds its
 * share by comparing its thread pointer; the others ask pthread_getspecific(). */
#ifndef DC_THREAD_H
#define DC_THREAD_H

#include "src/inprocess/sampler/counts.h"
#include "src/inprocess/sampler/schedule.h"
#include "src/inprocess/sampler/slots.h"

/* A counter is the kernels left in its run, times this, plus a number that sets the run apart. So
 * one subtraction both finds the stop, where the counter goes negative, and makes a distinct id. */
#define DC_COUNTER_STEP ((int64_t)1 << 31)

#define DC_SHARES_MAX 32767
#define DC_SHARE_ID_BITS 47 /* each share numbers 2^47 kernels */

typedef struct dc_share {
    int64_t counters[DC_SAMPLE_KINDS];
    uint32_t runs;
    uint32_t sequence;
    _Atomic uintptr_t thread; /* whose share it is, or 0 */
    dc_sample_slot *free_slots;
    dc_count *last_count; /* of a recent kernel, and with a `next`; or NULL */
    uint64_t kernels;     /* those that did not take a short way */
    dc_schedule schedule;
    bool started;
    struct dc_share *next;
    dc_count_table *counts;
    _Alignas(64) dc_slot_home returned_slots;
} dc_share;

/* Which short way the first share's thread may take. */
typedef enum {
    DC_WAY_COUNT_DOWN,
    DC_WAY_COUNT_LABELS, /* open only once the share has a last_count */
    DC_WAY_IN_FULL,
    DC_WAYS
} dc_way;

/* The first share's thread stands at its way, and 0 at the others. All threads read these, so they
 * have a cache line apart from the share. */
typedef struct {
    _Alignas(64) _Atomic uintptr_t thread[DC_WAYS];
} dc_ways;

extern __attribute__((visibility("hidden"))) dc_ways dc_thread_ways;
extern __attribute__((visibility("hidden"))) dc_share dc_thread_first_share;

static inline bool dc_thread_is(const _Atomic uintptr_t *thread)
{
    uintptr_t self = (uintptr_t)__builtin_thread_pointer();
#ifdef __x86_64__ /* the same as below, but gcc folds no atomic load into a comparison */
    bool is_same;
    __asm__ volatile("cmp %2, %1" : "=@ccz"(is_same) : "r"(self), "m"(*(const uintptr_t *)thread));
    return is_same;
#else
    return atomic_load_explicit(thread, memory_order_relaxed) == self;
#endif
}

static inline void dc_thread_start_run(dc_share *share, int64_t *counter, int64_t run_in_steps)
{
    *counter = run_in_steps + ++share->runs % DC_COUNTER_STEP;
}

/* Makes all threads start from the beginning of a schedule. No other may be launching kernels.
 * `settings` is borrowed for good. */
void dc_thread_restart(const dc_sample_settings *settings, dc_way way);

/* The calling thread's share, which it is given if need be. NULL if there is no memory. */
dc_share *dc_thread_share(void);

/* Notes that the thread's kernel had this label, whose first calls are past. */
void dc_thread_note_label(dc_share *share, dc_count *count, const char *text);

/* After dc_counts_clear(). */
void dc_thread_forget_labels(void);

/* Whether any thread that has launched a kernel is still alive. */
bool dc_thread_any_alive(void);

/* The thread's count for a label, or NULL if there is no memory. */
dc_count *dc_thread_count(dc_share *share, const dc_sampled_label *label);

/* For a slot of any thread. */
static inline void dc_thread_close_slot(dc_sample_slot *slot)
{
    dc_share *share = slot->share;
    slot->id &= ~DC_SLOT_OPEN;
    if (__builtin_expect(dc_thread_is(&share->thread), 1)) {
        slot->next = share->free_slots;
        share->free_slots = slot;
    } else {
        dc_slots_send_home(slot, &share->returned_slots);
    }
}

#endif
