/* Settings that choose no device, but at which Kokkos::initialize() stops all the same. Pure. */
#ifndef DC_PLACEMENT_OTHER_SETTINGS_H
#define DC_PLACEMENT_OTHER_SETTINGS_H

#include "ref/process.h"
#include "ref/reason.h"
#include "ref/release.h"

/* Adds DC_WHY_OTHER_SETTING for a thread count or a switch that the release rejects. */
void dc_other_settings_check(dc_release release, const dc_process *process, dc_reasons *reasons);

/* Whether the release takes the argument for one of these settings. */
bool dc_other_settings_claim(dc_release release, const char *argument);

#endif
