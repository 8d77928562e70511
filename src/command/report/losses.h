/* What a run has lost: ranks that left nothing, or stopped before their end. */
#ifndef DC_REPORT_LOSSES_H
#define DC_REPORT_LOSSES_H

#include "src/command/report/result.h"

/* Adds each loss to the job's problems. Returns the missing ranks, the first 100,000 at most, as a
 * new array. */
json_t *dc_losses_find(dc_stored_job *job, const dc_result *result);

#endif
