/* The identifier findings of all processes, each said once. */
#ifndef DC_REPORT_IDENTIFIER_H
#define DC_REPORT_IDENTIFIER_H

#include "ref/event.h"
#include "src/command/report/job.h"
#include "src/command/verdict/verdict.h"

/* DC_CALL_COUNT for NULL or another name. */
dc_call dc_call_named(const char *name);

/* Reorders the job's findings. */
void dc_identifier_report(dc_stored_job *job, dc_verdict *verdict);

#endif
