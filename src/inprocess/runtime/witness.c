#include "src/inprocess/runtime/witness.h"

#include <stdatomic.h>
#include <unistd.h>

#include "src/inprocess/runtime/loaded.h"
#include "src/inprocess/runtime/vendor.h"
#include "src/inprocess/runtime/virtual.h"

static const dc_watcher *_Atomic running;
static dc_work_sink *_Atomic receiver;
static atomic_uint_fast64_t missed;
static pid_t starter;

void dc_witness_saw(const dc_work *work)
{
    dc_work_sink *sink = atomic_load_explicit(&receiver, memory_order_acquire);
    if (sink)
        sink(work);
}

void dc_witness_could_not_place(void)
{
    atomic_fetch_add_explicit(&missed, 1, memory_order_relaxed);
}

static bool try_watcher(const dc_watcher *watcher, dc_witness *witness)
{
    if (!watcher->start(witness))
        return false;
    witness->why_not[0] = '\0';
    starter = getpid();
    running = watcher;
    return true;
}

dc_witness dc_witness_start(dc_work_sink *sink)
{
    dc_witness_stop();
    dc_witness witness = {
        .name = "none",
        .is_virtual = dc_virtual_in_effect(),
        .why_not = "the program has loaded neither the CUDA driver nor the HIP runtime",
    };
    missed = 0;
    receiver = sink;

    char path[PATH_MAX];
    if (dc_loaded_path("libcuda", path) && try_watcher(&dc_cupti_watcher, &witness))
        return witness;
    if (dc_loaded_path("libamdhip64", path) && try_watcher(&dc_hip_watcher, &witness))
        return witness;
    receiver = NULL;
    return witness;
}

void dc_witness_stop(void)
{
    receiver = NULL;
    const dc_watcher *watcher = atomic_exchange(&running, NULL);
    /* A vendor's library is unusable after fork, and its locks may be held for ever. */
    if (watcher && getpid() == starter)
        watcher->stop();
}

bool dc_witness_current(uint32_t *ordinal)
{
    const dc_watcher *watcher = running;
    return watcher && watcher->current(ordinal);
}

uint64_t dc_witness_missed(void)
{
    return missed;
}
