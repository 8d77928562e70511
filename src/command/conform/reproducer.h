/* A C program that shows a failure with nothing but a compiler, for the tool's bug tracker. */
#ifndef DC_REPRODUCER_H
#define DC_REPRODUCER_H

#include <stdio.h>

#include "src/command/conform/failure.h"
#include "src/command/conform/scenario.h"

void dc_reproducer_write(FILE *file, const dc_subject *subject, const dc_scenario *scenario,
                         const dc_failure *failure);

#endif
