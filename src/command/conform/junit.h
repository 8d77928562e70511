/* A verdict of `devcheck conform` as JUnit XML, with a test case for each rule. */
#ifndef DC_CONFORM_JUNIT_H
#define DC_CONFORM_JUNIT_H

#include "src/command/verdict/verdict.h"

/* With a NULL path it writes nothing. False after a message. */
bool dc_junit_save(const dc_verdict *verdict, const char *path);

#endif
