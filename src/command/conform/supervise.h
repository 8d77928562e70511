/* Runs scenarios in child processes, one at a time, and ends those that pass their limits. */
#ifndef DC_SUPERVISE_H
#define DC_SUPERVISE_H

#include <limits.h>
#include <signal.h>

#include "src/command/conform/notes.h"

#define DC_MEMORY_LIMIT_MIB 1024

typedef struct {
    dc_subject subject;
    double timeout; /* seconds that one callback may take */
    char directory[PATH_MAX];
    dc_notes *notes; /* these three, and the directory's files, are of the last run */
    dc_trial_ending ending;
    int code; /* the exit status or the signal */
    uint64_t events;
    sigset_t old_mask;
} dc_supervisor;

/* Fill in the subject and the timeout first. False after a message. Until dc_supervisor_close(),
 * SIGINT and its like end the process only during a run, once the child and the files are gone. */
bool dc_supervisor_open(dc_supervisor *supervisor);
void dc_supervisor_close(dc_supervisor *supervisor);

/* False, after a message, if the harness itself could not do its part. */
bool dc_supervisor_run(dc_supervisor *supervisor, const dc_scenario *scenario);

#endif
