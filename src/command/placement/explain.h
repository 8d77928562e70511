/* Reasons as sentences. Thread-safe. */
#ifndef DC_PLACEMENT_EXPLAIN_H
#define DC_PLACEMENT_EXPLAIN_H

#include <jansson.h>

#include "ref/reason.h"
#include "ref/release.h"

/* A new string. */
json_t *dc_reason_text(dc_release release, const dc_reason *reason);

/* What to do about a misreading or a stop; NULL where the rule's own remedy will do. */
const char *dc_reason_remedy(const dc_reason *reason);

#endif
