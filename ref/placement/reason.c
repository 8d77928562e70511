#include "ref/reason.h"

/* A reason that is not listed is a step. */
static const dc_reason_group groups[DC_WHY_LIMIT] = {
    [DC_WHY_READ_AS] = DC_REASON_MISREADING,   [DC_WHY_CUT_SHORT] = DC_REASON_MISREADING,
    [DC_WHY_BAD_ENTRY] = DC_REASON_MISREADING, [DC_WHY_REPEAT] = DC_REASON_MISREADING,
    [DC_WHY_IGNORED] = DC_REASON_MISREADING,   [DC_WHY_NEAR_MISS] = DC_REASON_MISREADING,
    [DC_WHY_UNVERIFIED] = DC_REASON_DOUBT,     [DC_WHY_MPS] = DC_REASON_DOUBT,
    [DC_WHY_CHANCE] = DC_REASON_DOUBT,         [DC_WHY_FLAT_TILES] = DC_REASON_DOUBT,
    [DC_WHY_DEVICE_ORDER] = DC_REASON_DOUBT,   [DC_WHY_CONTAINER] = DC_REASON_DOUBT,
    [DC_WHY_OWN_CHOICE] = DC_REASON_DOUBT,     [DC_WHY_UNREADABLE] = DC_REASON_STOP,
    [DC_WHY_CONTRADICTS] = DC_REASON_STOP,     [DC_WHY_BEYOND] = DC_REASON_STOP,
    [DC_WHY_NO_DEVICE] = DC_REASON_STOP,       [DC_WHY_NO_GPU] = DC_REASON_STOP,
    [DC_WHY_NAMED_TWICE] = DC_REASON_STOP,     [DC_WHY_CROWDED] = DC_REASON_STOP,
    [DC_WHY_NO_GROUP] = DC_REASON_STOP,        [DC_WHY_NO_SUCH_ID] = DC_REASON_STOP,
    [DC_WHY_OTHER_SETTING] = DC_REASON_STOP,
};

dc_reason_group dc_reason_group_of(dc_why why)
{
    return groups[why];
}

void dc_reason_add(dc_reasons *reasons, dc_why why, const char *setting, int32_t number)
{
    if (reasons->outcome == DC_STOPS)
        return;
    if (groups[why] == DC_REASON_STOP)
        reasons->outcome = DC_STOPS;
    if (groups[why] == DC_REASON_DOUBT)
        reasons->outcome = DC_UNDECIDED;
    reasons->count += reasons->count < DC_REASONS_MAX;
    reasons->list[reasons->count - 1] = (dc_reason){why, setting, number};
}
