#include "ref/tour/symptom.h"

#include <string.h>

const dc_symptom_info dc_symptom_table[DC_SYMPTOM_COUNT] = {
    {"device-mismatch", DC_RULE_DEVICE_MISMATCH, DC_ON_ANOTHER_DEVICE},
    {"type-mismatch", DC_RULE_TYPE_MISMATCH, DC_ON_DEFAULT_INSTANCE},
    {"stream-mismatch", DC_RULE_STREAM_MISMATCH, DC_ON_ANOTHER_STREAM},
    {"field-overflow", DC_RULE_FIELD_OVERFLOW, DC_ON_ANOTHER_DEVICE},
    {"unpaired-event", DC_RULE_UNPAIRED_EVENT, DC_ON_DEFAULT_INSTANCE},
    {"fence-without-device", DC_RULE_FENCE_WITHOUT_DEVICE, DC_ON_ANOTHER_DEVICE},
    {"foreign-memory", DC_RULE_FOREIGN_MEMORY, DC_ON_ANOTHER_DEVICE},
    {"instance-ignored/launch", DC_RULE_INSTANCE_IGNORED, DC_ON_ANOTHER_STREAM},
    {"instance-ignored/memset", DC_RULE_INSTANCE_IGNORED, DC_ON_ANOTHER_STREAM},
    {"instance-ignored/copy", DC_RULE_INSTANCE_IGNORED, DC_ON_ANOTHER_STREAM},
    {"instance-ignored/allocation", DC_RULE_INSTANCE_IGNORED, DC_ON_ANOTHER_DEVICE},
    {"instance-ignored/wait", DC_RULE_INSTANCE_IGNORED, DC_ON_ANOTHER_STREAM},
    {"instance-ignored/global-fence", DC_RULE_INSTANCE_IGNORED, DC_ON_DEFAULT_INSTANCE},
    {"instance-ignored/device-wait", DC_RULE_INSTANCE_IGNORED, DC_ON_DEFAULT_INSTANCE},
    {"unreported-work", DC_RULE_UNREPORTED_WORK, DC_ON_DEFAULT_INSTANCE},
    {"exception", DC_RULE_LIMIT, DC_ON_ANOTHER_DEVICE},
};

dc_status dc_symptom_find(const char *name, dc_symptom *out)
{
    for (dc_symptom symptom = 0; symptom < DC_SYMPTOM_COUNT; symptom++) {
        if (!strcmp(name, dc_symptom_table[symptom].name)) {
            *out = symptom;
            return DC_OK;
        }
    }
    return DC_ERR_UNKNOWN;
}
