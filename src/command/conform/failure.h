/* A defect of a tool, with the texts that go with it, and its wording. */
#ifndef DC_FAILURE_H
#define DC_FAILURE_H

#include "ref/tool/outcome.h"

typedef struct {
    dc_defect defect;
    char names[700];    /* of the exports or the file at fault; may be empty */
    char evidence[400]; /* what the tool printed or wrote; may be empty */
} dc_failure;

typedef struct {
    char text[1100];
} dc_failure_text;

dc_failure_text dc_failure_message(const dc_failure *failure);
const char *dc_failure_remedy(const dc_failure *failure);

#endif
