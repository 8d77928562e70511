#include "ref/reason.h"

void dc_reason_add(dc_reasons *reasons, dc_why why, const char *setting, int32_t number)
{
    if (reasons->outcome == DC_STOPS)
        return;
    if (why >= DC_FIRST_DOUBT)
        reasons->outcome = why >= DC_FIRST_STOP ? DC_STOPS : DC_UNDECIDED;
    reasons->count += reasons->count < DC_REASONS_MAX;
    reasons->list[reasons->count - 1] = (dc_reason){why, setting, number};
}
