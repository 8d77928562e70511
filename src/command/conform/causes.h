/* Turns what a campaign found into a verdict's findings, with files that show each again. */
#ifndef DC_CAUSES_H
#define DC_CAUSES_H

#include "src/command/conform/campaign.h"
#include "src/command/conform/conform.h"

/* A file that cannot be written is reported, and its finding stands without it. */
void dc_causes_report(const dc_conform_request *request, const dc_campaign *campaign,
                      dc_verdict *verdict);

/* `refusal` is what a tool printed last that would not start; it may be empty. */
void dc_causes_report_unchecked(const dc_conform_request *request, const dc_campaign *campaign,
                                bool starts, const char *refusal, dc_verdict *verdict);

#endif
