/* Which scenarios are played. The planned ones each strain one thing, so that one fault does not
 * hide another; the drawn ones mix them. */
#ifndef DC_PLAN_H
#define DC_PLAN_H

#include "src/command/conform/scenario.h"
#include "src/conform/cases/case.h"

typedef struct {
    dc_release release;
    bool older_releases_too;
    bool chains;
    const char *const *trial_settings; /* NAME=VALUE */
    size_t trial_setting_count;
    /* Gets each scenario in turn; `topic` is static. */
    void (*play)(const char *topic, const dc_scenario *scenario, void *context);
    void *context;
} dc_plan;

/* Start-up and finalisation, with nothing between them. */
void dc_plan_empty(dc_release release, dc_scenario *out);

void dc_plan_play(const dc_plan *plan);

void dc_plan_draw(const dc_plan *plan, dc_case *c, dc_scenario *out);

#endif
