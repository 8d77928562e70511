/* What `run` and `report` share. */
#ifndef DC_CLI_REPORTING_H
#define DC_CLI_REPORTING_H

#include "src/command/cli/command.h"
#include "src/command/report/save.h"

typedef struct {
    dc_report_files files;
    dc_leniency leniency;
} dc_reporting;

/* The options for output files, suppressions and leniency, into a dc_reporting. */
extern const struct argp dc_reporting_options;

#endif
