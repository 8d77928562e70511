/* The verdict that a process prints itself when there is no run directory. */
#ifndef DC_SUMMARY_H
#define DC_SUMMARY_H

#include "src/checker/store.h"

void dc_summary_print(const dc_process *process, const dc_check *check);

#endif
