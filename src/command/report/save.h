/* Where a report goes. */
#ifndef DC_REPORT_SAVE_H
#define DC_REPORT_SAVE_H

#include "src/command/report/report.h"
#include "src/command/suppress/suppress.h"

typedef struct {
    const char *json, *html, *junit, *sarif,
        *baseline;         /* paths, "-" for standard output, or NULL */
    dc_suppressions known; /* what --suppressions has read */
} dc_report_files;

/* Whether they look writable, so that a long job is not run in vain. False after a message. */
bool dc_report_can_save(const dc_report_files *files);

/* Whether one of them is standard output, which then has no room for the text. */
bool dc_report_takes_stdout(const dc_report_files *files);

/* False after a message. */
bool dc_report_save(const dc_report *report, const dc_report_files *files);

#endif
