/* The stand-in libcupti: callbacks around the driver's calls, for one subscriber at a time. */
#include <stdatomic.h>

#include "src/sim/cuda_private.h"
#include "src/sim/fault.h"

static struct CUpti_Subscriber_st {
    CUpti_CallbackFunc callback;
    void *userdata;
    atomic_bool enabled[CUPTI_DRIVER_TRACE_CBID_SIZE];
} slot;
static atomic_bool taken;

static void trace(CUpti_CallbackId id, const CUpti_CallbackData *data)
{
    if (slot.enabled[id])
        slot.callback(slot.userdata, CUPTI_CB_DOMAIN_DRIVER_API, id, data);
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *subscriber, CUpti_CallbackFunc callback,
                           void *userdata)
{
    if (sim_fails(__func__))
        return CUPTI_ERROR_UNKNOWN;
    if (sim_fault("subscriber-taken") || atomic_exchange(&taken, true))
        return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    slot.callback = callback;
    slot.userdata = userdata;
    *subscriber = &slot;
    DRIVER(cuSimSetTracer)(trace);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle subscriber)
{
    if (subscriber != &slot)
        return CUPTI_ERROR_INVALID_PARAMETER;
    for (int id = 0; id < CUPTI_DRIVER_TRACE_CBID_SIZE; id++)
        slot.enabled[id] = false;
    taken = false;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle subscriber,
                                CUpti_CallbackDomain domain, CUpti_CallbackId cbid)
{
    if (sim_fails(__func__))
        return CUPTI_ERROR_UNKNOWN;
    if (subscriber != &slot || domain != CUPTI_CB_DOMAIN_DRIVER_API ||
        cbid >= CUPTI_DRIVER_TRACE_CBID_SIZE)
        return CUPTI_ERROR_INVALID_PARAMETER;
    slot.enabled[cbid] = enable;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetDeviceId(CUcontext context, uint32_t *deviceId)
{
    CUdevice device;
    if (sim_fails(__func__) || DRIVER(cuSimContextDevice)(context, &device))
        return CUPTI_ERROR_INVALID_DEVICE;
    *deviceId = (uint32_t)device;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult result, const char **str)
{
    *str = result == CUPTI_SUCCESS ? "CUPTI_SUCCESS" : "CUPTI_ERROR_UNKNOWN";
    return CUPTI_SUCCESS;
}
