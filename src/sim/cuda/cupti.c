/* The stand-in libcupti: callbacks for the driver's calls and resources, for one subscriber at a
 * time. It has no activity records, and says so. */
#include <stdatomic.h>

#include "src/sim/cuda/private.h"
#include "src/sim/model/fault.h"

#define CALLBACKS_MAX 2048

static struct CUpti_Subscriber_st {
    _Atomic CUpti_CallbackFunc callback;
    void *_Atomic userdata;
    atomic_bool enabled[CUPTI_CB_DOMAIN_SIZE][CALLBACKS_MAX];
} slot;
static atomic_bool taken;

static void trace(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data)
{
    if (slot.enabled[domain][id])
        slot.callback(slot.userdata, domain, id, data);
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

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle subscriber,
                                CUpti_CallbackDomain domain, CUpti_CallbackId id)
{
    if (sim_fails(__func__))
        return CUPTI_ERROR_UNKNOWN;
    if (subscriber != &slot || domain >= CUPTI_CB_DOMAIN_SIZE || id >= CALLBACKS_MAX)
        return CUPTI_ERROR_INVALID_PARAMETER;
    slot.enabled[domain][id] = enable;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableDomain(uint32_t enable, CUpti_SubscriberHandle subscriber,
                              CUpti_CallbackDomain domain)
{
    if (subscriber != &slot || domain >= CUPTI_CB_DOMAIN_SIZE)
        return CUPTI_ERROR_INVALID_PARAMETER;
    for (int id = 0; id < CALLBACKS_MAX; id++)
        slot.enabled[domain][id] = enable;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableAllDomains(uint32_t enable, CUpti_SubscriberHandle subscriber)
{
    CUptiResult result = CUPTI_SUCCESS;
    for (int domain = 0; domain < CUPTI_CB_DOMAIN_SIZE && !result; domain++)
        result = cuptiEnableDomain(enable, subscriber, (CUpti_CallbackDomain)domain);
    return result;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle subscriber)
{
    CUptiResult result = cuptiEnableAllDomains(0, subscriber);
    if (!result)
        taken = false;
    return result;
}

CUptiResult cuptiFinalize(void)
{
    return cuptiUnsubscribe(&slot);
}

CUptiResult cuptiGetDeviceId(CUcontext context, uint32_t *id)
{
    CUdevice device;
    if (sim_fails(__func__) || DRIVER(cuSimContextDevice)(context, &device))
        return CUPTI_ERROR_INVALID_DEVICE;
    *id = (uint32_t)device;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetStreamIdEx(CUcontext context, CUstream stream, uint8_t per_thread, uint32_t *id)
{
    if (sim_fails(__func__) || DRIVER(cuSimStreamId)(context, stream, per_thread, id))
        return CUPTI_ERROR_INVALID_STREAM;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetVersion(uint32_t *version)
{
    *version = CUPTI_API_VERSION;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult result, const char **text)
{
    *text = result == CUPTI_SUCCESS               ? "CUPTI_SUCCESS"
            : result == CUPTI_ERROR_NOT_SUPPORTED ? "CUPTI_ERROR_NOT_SUPPORTED"
                                                  : "CUPTI_ERROR_UNKNOWN";
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc requested,
                                           CUpti_BuffersCallbackCompleteFunc completed)
{
    (void)requested, (void)completed;
    return CUPTI_ERROR_NOT_SUPPORTED;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind)
{
    (void)kind;
    return CUPTI_ERROR_NOT_SUPPORTED;
}
