/* Plays scenarios against a tool, and gathers their failures into one finding for each cause. */
#ifndef DC_CAMPAIGN_H
#define DC_CAMPAIGN_H

#include "src/command/conform/observe.h"

#define DC_CAUSES_MAX 40

typedef struct {
    dc_failure failure;
    dc_scenario scenario; /* the simplest that shows it */
    bool has_scenario;    /* not if the library's file alone shows it */
    uint64_t count;       /* of the scenarios that showed it */
} dc_cause;

/* Large: allocate it. Start with zeros and an open supervisor. */
typedef struct {
    dc_supervisor supervisor;
    bool shrinks;
    bool broken; /* the harness could not go on, and has said why */
    dc_cause causes[DC_CAUSES_MAX];
    size_t cause_count;
    struct {
        dc_defect defect;
        dc_cause *cause;
    } known[4 * DC_CAUSES_MAX];
    size_t known_count;
    bool checked[DC_RULE_LIMIT];
    uint64_t scenarios, failed_scenarios;
    bool has_hung;
} dc_campaign;

/* Strings in the scenario must outlive the campaign. Does nothing once the campaign is broken. */
void dc_campaign_play(dc_campaign *campaign, const dc_scenario *scenario, dc_observation *out);

/* Takes in failures that need no scenario. */
void dc_campaign_note(dc_campaign *campaign, const dc_observation *seen);

#endif
