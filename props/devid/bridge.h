/* Says ref/'s values in the model's terms, so that the model itself need not know them. */
#ifndef DC_DEVID_BRIDGE_H
#define DC_DEVID_BRIDGE_H

#include "props/devid/model.h"
#include "ref/devid.h"

static inline dc_devid as_devid(model_event event)
{
    return (dc_devid){(uint32_t)event.type, (uint32_t)event.device, (uint32_t)event.instance};
}

static inline dc_devid_kind as_kind(model_kind kind)
{
    static const dc_devid_kind kinds[] = {[MODEL_KERNEL] = DC_KIND_KERNEL,
                                          [MODEL_INSTANCE_FENCE] = DC_KIND_INSTANCE_FENCE,
                                          [MODEL_GLOBAL_FENCE] = DC_KIND_GLOBAL_FENCE,
                                          [MODEL_DEEP_COPY_FENCE] = DC_KIND_DEEP_COPY_FENCE};
    return kinds[kind];
}

static inline bool has_fields(dc_devid id, model_event event)
{
    return id.type == event.type && id.device == event.device && id.instance == event.instance;
}

static inline bool field_is(uint32_t value, bool stated, int64_t expected)
{
    return expected == MODEL_UNSTATED ? !stated && value == 0 : stated && value == expected;
}

static inline bool reads_as(dc_devid_reading read, model_event event)
{
    return read.kind == as_kind(event.kind) &&
           field_is(read.id.type, read.states_type, event.type) &&
           field_is(read.id.device, read.states_device, event.device) &&
           field_is(read.id.instance, read.states_instance, event.instance);
}

#endif
