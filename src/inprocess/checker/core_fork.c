/* A forked child starts afresh, and leaves a file of its own only if it has events. */
#include "src/inprocess/checker/core_state.h"
#include "src/inprocess/checker/stacks.h"
#include "src/inprocess/checker/store.h"
#include "src/inprocess/checker/tracer.h"
#include "src/inprocess/checker/writer.h"
#include "src/inprocess/runtime/witnesses.h"

static const void *forking_thread; /* it holds the lock for its fork */

static void before_fork(void)
{
    if (dc_core_take_lock() && dc_core_settle())
        forking_thread = dc_core_self();
}

static void in_parent(void)
{
    if (dc_core.lock.holder != dc_core_self() || forking_thread != dc_core_self())
        return;
    forking_thread = NULL;
    dc_lock_release(&dc_core.lock);
}

static void forget_parent(void)
{
    dc_checked_thread *own = dc_threads_find();
    dc_fast_hand_over(&dc_core.fast);
    for (dc_fast_thread *thread = dc_core.fast.threads, *next; thread; thread = next) {
        next = thread->next;
        if (dc_threads_of(thread) != own)
            dc_threads_remove(dc_threads_of(thread));
    }
    dc_check_disinherit(&dc_core.check);
    dc_store_reset();
    dc_stacks_reset();
    dc_core.fast.is_off = false;
    dc_core.has_unseen = false;
    dc_core.is_forked = true;
}

static void in_child(void)
{
    if (dc_core.phase != DC_RUN_NOT_BEGUN) {
        dc_core.phase = DC_RUN_FORKED;
        dc_witnesses_stop();
        dc_writer_reset();
        dc_tracer_reset();
    }
    if (forking_thread != dc_core_self()) {
        dc_core.is_abandoned = true; /* a signal handler has forked within the checker */
        return;
    }
    if (dc_core.phase == DC_RUN_FORKED)
        forget_parent();
    in_parent();
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(before_fork, in_parent, in_child);
}
