/* What lies between judging a job and concluding its verdict. */
#ifndef DC_REPORT_REVIEW_H
#define DC_REPORT_REVIEW_H

#include "src/command/report/report.h"
#include "src/command/suppress/suppress.h"

/* Names the report's tests and the frames of its stacks, sets the known findings aside, and
 * concludes it. `may_ask_ctest` is for a job that has just run: see dc_test_names. */
void dc_report_review(dc_report *report, dc_suppressions *known, bool may_ask_ctest);

#endif
