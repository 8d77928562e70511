/* The verdict that a process prints itself when there is no run directory. */
#ifndef DC_CHECKER_SUMMARY_H
#define DC_CHECKER_SUMMARY_H

#include "ref/check.h"

/* `limits` has, for each rule, why the checker could not see all that it needs, or NULL. */
void dc_summary_print(const dc_check *check, const char *const limits[DC_RULE_LIMIT]);

#endif
