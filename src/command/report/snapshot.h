/* What `ps` saw on each node. read.h has the way in. */
#ifndef DC_REPORT_SNAPSHOT_H
#define DC_REPORT_SNAPSHOT_H

#include "src/command/report/stored.h"

/* After the last has been read: notes a loss if a launcher started `ps` more often than that. */
void dc_read_count_snapshots(dc_stored_job *job);

#endif
