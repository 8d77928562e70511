#include "src/inprocess/sampler/timing.h"

#include "ref/devid.h"
#include "src/inprocess/sampler/background.h"
#include "src/inprocess/sampler/gpu_clock.h"
#include "src/inprocess/sampler/guest.h"
#include "src/inprocess/sampler/thread.h"

static atomic_bool timed_a_device[2]; /* by whether it was fenced */

/* Kokkos 3.6.00 has the type in the device's field, where Serial always has 0. */
static uint32_t backend_of(uint32_t devid)
{
    dc_devid id = dc_devid_unpack(devid);
    return id.type == DC_TYPE_SERIAL ? id.device : id.type;
}

static bool runs_on_host(uint32_t backend)
{
    return backend == DC_TYPE_SERIAL || backend == DC_TYPE_OPENMP || backend == DC_TYPE_THREADS;
}

void dc_timing_begin(dc_sample_slot *slot)
{
    dc_background_ensure();
    slot->gpu_sample = backend_of(slot->devid) == DC_TYPE_CUDA
                           ? dc_gpu_clock_begin(slot->label, slot->is_first_call)
                           : 0;
    slot->began_ns = dc_guest_now_ns();
}

void dc_timing_end(const dc_sample_slot *slot, bool is_fenced)
{
    bool is_own = dc_thread_is(&slot->share->thread);
    if (slot->gpu_sample) {
        dc_gpu_clock_end(is_own);
        return;
    }
    uint64_t nanoseconds = dc_guest_now_ns() - slot->began_ns;
    dc_share *share = is_own ? slot->share : dc_thread_share();
    dc_count *count = share ? dc_thread_count(share, slot->label) : NULL;
    if (count)
        dc_counts_add_time(count, slot->is_first_call, nanoseconds);
    if (!timed_a_device[is_fenced] && !runs_on_host(backend_of(slot->devid)))
        timed_a_device[is_fenced] = true;
}

dc_timing_by_host dc_timing_of_devices(void)
{
    return (dc_timing_by_host){timed_a_device[true], timed_a_device[false]};
}
