/* The verdict that a process prints itself when there is no run directory. */
#ifndef DC_CHECKER_SUMMARY_H
#define DC_CHECKER_SUMMARY_H

#include "src/inprocess/checker/store.h"

void dc_summary_print(const dc_checked_process *process, const dc_check *check);

#endif
