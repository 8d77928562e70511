/* Gives the verdict on placement while the job runs. That is a process of its own, so that neither
 * a slow file system nor a failure can hold up the job's signals. */
#ifndef DC_REPORT_WATCHER_H
#define DC_REPORT_WATCHER_H

#include <sys/types.h>

#include "src/command/report/early.h"

/* Takes what dc_report_early() does. Returns its process id, or -1 if there will be no early
 * verdict. */
pid_t dc_watcher_start(const char *directory, const json_t *result, const dc_leniency *leniency,
                       dc_suppressions *known);

void dc_watcher_stop(pid_t watcher);

#endif
