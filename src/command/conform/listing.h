/* A scenario in words. */
#ifndef DC_LISTING_H
#define DC_LISTING_H

#include <jansson.h>

#include "src/command/conform/scenario.h"

/* A new array of lines: the build, the circumstances, and a numbered list of the calls. */
json_t *dc_scenario_lines(const dc_scenario *scenario);

#endif
