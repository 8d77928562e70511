/* Replay files: a scenario, and the settings that the tool had, as JSON. See docs/conform.md. */
#ifndef DC_REPLAY_H
#define DC_REPLAY_H

#include <jansson.h>

#include "src/command/conform/scenario.h"

#define DC_REPLAY_FORMAT 1

/* A new document. The subject's path is no part of it. */
json_t *dc_replay_write(const dc_scenario *scenario, const dc_subject *subject);

typedef struct {
    json_t *document; /* owns every string below; release it with json_decref(), also on failure */
    dc_scenario scenario;
    dc_subject subject;
    char error[400];
} dc_replay;

/* Takes only scenarios that Kokkos can produce. False, with the cause in out->error. */
bool dc_replay_read(const char *text, size_t size, dc_replay *out);

#endif
