/* A verdict as SARIF 2.1.0, the OASIS format that code hosts show beside the source. For one
 * thread. */
#ifndef DC_SARIF_H
#define DC_SARIF_H

#include "src/command/verdict/verdict.h"

/* `program` is where a finding with no call site is shown. `errors` are as for JUnit. */
void dc_sarif_write(const dc_verdict *verdict, const char *program, const json_t *errors,
                    FILE *file);

#endif
