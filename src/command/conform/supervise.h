/* Runs scenarios in child processes, one at a time, and ends those that outstay their limits. */
#ifndef DC_SUPERVISE_H
#define DC_SUPERVISE_H

#include <limits.h>
#include <signal.h>

#include "src/command/conform/trace.h"

#define DC_MEMORY_LIMIT_MIB 1024

typedef enum {
    DC_EXITED,
    DC_SIGNALLED,
    DC_SPINS,  /* it used CPU time, and no callback began or returned */
    DC_BLOCKS, /* likewise, but asleep */
    DC_FLOODS,
    DC_OUT_OF_MEMORY,
    DC_TOO_SLOW, /* it was still making progress */
} dc_ending;

typedef struct {
    dc_subject subject;
    double patience; /* seconds that one callback may take */
    char directory[PATH_MAX];
    dc_trace *trace; /* these three, and the directory's files, are of the last run */
    dc_ending ending;
    int code; /* the exit status or the signal */
    uint64_t events;
    sigset_t old_mask;
} dc_supervisor;

/* Fill in the subject and the patience first. False after a message. Until dc_supervisor_close(),
 * SIGINT and its like end the process only during a run, once the child and the files are gone. */
bool dc_supervisor_open(dc_supervisor *supervisor);
void dc_supervisor_close(dc_supervisor *supervisor);

/* False, after a message, if the harness itself could not do its part. */
bool dc_supervisor_run(dc_supervisor *supervisor, const dc_scenario *scenario);

#endif
