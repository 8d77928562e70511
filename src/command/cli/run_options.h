/* The options of `devcheck run`. */
#ifndef DC_CLI_RUN_OPTIONS_H
#define DC_CLI_RUN_OPTIONS_H

#include "src/command/cli/reporting.h"
#include "src/command/run/simulate.h"

typedef struct {
    dc_reporting reporting;
    const char *out;
    int64_t virtual_gpus, error_exitcode; /* or DC_NONE */
    bool repair, trace, forbid_everywhere;
    const char *witness;
    const char *sample; /* as typed, or NULL */
    double percent;
    dc_simulated_node simulated; /* with no vendor, the real one */
    char *regions, *break_on;    /* lists, or NULL */
    char **command;
} dc_run_options;

/* Exits on bad usage. The two lists are the caller's to free. */
void dc_run_options_read(int argc, char **argv, dc_run_options *chosen);

#endif
