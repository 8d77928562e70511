/* A callback does not say which Kokkos it comes from, so a sample waits for them all. */
#include "src/inprocess/sampler/fences.h"

#include "ref/devid.h"
#include "ref/status.h"
#include "src/inprocess/sampler/guest.h"

typedef void fence_call(uint32_t devid);

static _Atomic(fence_call *) fences[16];
static atomic_bool were_dropped;

void dc_fences_add(fence_call *fence)
{
    for (size_t i = 0; fence && i < DC_COUNT(fences); i++) {
        fence_call *there = NULL;
        if (atomic_compare_exchange_strong(&fences[i], &there, fence) || there == fence)
            return;
    }
}

void dc_fences_end_one(bool was_the_last)
{
    /* The fence of a Kokkos that has ended aborts, or has been unloaded. One that all have given
     * is also that of those which go on. */
    if (!was_the_last && !fences[1] && !were_dropped)
        return;
    were_dropped = !was_the_last;
    for (size_t i = 0; i < DC_COUNT(fences); i++)
        fences[i] = NULL;
}

bool dc_fences_wait(uint32_t devid, bool is_verbose)
{
    size_t count = 0;
    for (fence_call *fence; count < DC_COUNT(fences) && (fence = fences[count]); count++)
        fence(devid);
    if (were_dropped)
        DC_SAY_ONCE("one of several Kokkos runtimes has ended, and the sampler cannot tell whose "
                    "fence is still safe to call, so it stops fencing those that were running");
    else if (count == 0)
        DC_SAY_ONCE("this Kokkos gives tools no way to fence, so the sampler does not");
    if (count > 0 && is_verbose) /* spelt as kokkos-tools does, for scripts that read it */
        dc_guest_trace("Sampler utility sucessfully invoked tool-induced fence on device %u.",
                       dc_devid_unpack(devid).device);
    return count > 0 && !were_dropped;
}
