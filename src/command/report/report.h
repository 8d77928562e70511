/* One verdict for a job, from what its processes left. */
#ifndef DC_REPORT_H
#define DC_REPORT_H

#include "src/command/report/result.h"
#include "src/command/verdict/verdict.h"

typedef struct {
    dc_stored_job job;
    dc_result result;
    dc_verdict verdict; /* its document has everything but the nodes, which are too many */
    dc_exit status;
} dc_report;

/* Takes over `job`. */
dc_report dc_report_judge(dc_stored_job job, const dc_result *result, const dc_leniency *leniency);
void dc_report_free(dc_report *report);

void dc_report_print(const dc_report *report, FILE *stream);
void dc_report_write_json(const dc_report *report, FILE *stream);
void dc_report_write_html(const dc_report *report, FILE *page);

#endif
