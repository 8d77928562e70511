/* What this process sees: its host, ranks, CPUs, masks and GPUs. Creates no context. */
#ifndef DC_VIEW_H
#define DC_VIEW_H

#include "ref/process.h"
#include "src/command/verdict/json.h"

/* A new object, like examples/formats/probe.json. */
json_t *dc_view_take(const dc_process *process);

/* The same for a person, as one line. */
void dc_view_print(const json_t *view, FILE *stream);

#endif
