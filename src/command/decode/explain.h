/* Ids explained, as text and as lines of JSON. */
#ifndef DC_IDS_EXPLAIN_H
#define DC_IDS_EXPLAIN_H

#include <stdio.h>

#include "ref/release.h"

typedef struct {
    dc_release release;
    bool is_fence;
    FILE *text, *json; /* either may be NULL */
} dc_explainer;

void dc_explain_id(const dc_explainer *explainer, uint32_t word);

/* Copies `log` to the text byte for byte, with an explanation after each id. A line that mentions
 * a fence has a fence's ids; in one of over 64 KiB, only from that piece on. False, with errno set,
 * if the log could not be read to its end. */
bool dc_explain_log(const dc_explainer *explainer, FILE *log);

#endif
