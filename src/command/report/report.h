/* One verdict for a job, from what its processes left. */
#ifndef DC_REPORT_H
#define DC_REPORT_H

#include "src/command/report/stored.h"
#include "src/command/suppress/suppress.h"
#include "src/command/verdict/verdict.h"

typedef struct {
    dc_stored_job stored;
    dc_job job;               /* its processes are those of `stored` */
    const dc_stored_run *run; /* the first whose command failed, or else the first */
    dc_verdict verdict;       /* its document has everything but the nodes, which are too many */
    json_t *worded; /* for each of stored.findings, its entry in one of the document's lists */
    dc_exit status;
} dc_report;

/* Takes over `stored`, which has at least one run. It judges the job, names tests and stacks, sets
 * the known findings aside, and only then puts the findings into words. `may_ask_ctest` is for a
 * job that has just run: see dc_test_names. */
dc_report dc_report_judge(dc_stored_job stored, const dc_leniency *leniency, dc_suppressions *known,
                          bool may_ask_ctest);
void dc_report_free(dc_report *report);

void dc_report_print(const dc_report *report, FILE *stream);
void dc_report_write_json(const dc_report *report, FILE *stream);
void dc_report_write_html(const dc_report *report, FILE *page);

/* The table of each way in which nodes are used. */
void dc_report_print_layouts(const dc_report *report, FILE *stream);

/* For report.c: names, the keys that describe the job, and those that say what was lost. */
void dc_report_name_tests(dc_stored_job *stored, bool may_ask_ctest);
void dc_report_name_stacks(dc_merged *findings);
void dc_report_describe(dc_report *report);
void dc_report_find_losses(dc_report *report);

#endif
