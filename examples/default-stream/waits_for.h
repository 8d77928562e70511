/* Whether a fence waits for an execution space instance, on whichever device that is. */
#ifndef WAITS_FOR_H
#define WAITS_FOR_H

#include <devcheck/devid.h>

/* `fence_id` is what a fence's callback was given, and `instance_id` is Kokkos's device_id() of the
 * instance. The two words are equal only on device 0, because a fence's id leaves the device out.
 * A backend numbers its instances across all devices, so the number alone tells them apart. */
static inline bool waits_for(dc_dialect dialect, uint32_t fence_id, uint32_t instance_id)
{
    dc_devid_reading fence = dc_devid_decode(dialect, fence_id, true);
    dc_devid instance = dc_devid_decode(dialect, instance_id, false).id;
    bool waits_for_all = fence.kind != DC_KIND_INSTANCE_FENCE;
    return fence.id.type == instance.type &&
           (waits_for_all || fence.id.instance == instance.instance);
}

#endif
