/* A verdict as JUnit XML, in the dialect of Jenkins's junit-10.xsd. For one thread. */
#ifndef DC_JUNIT_H
#define DC_JUNIT_H

#include "src/command/verdict/verdict.h"

typedef struct {
    const char *name, *classname;
    /* The groups (1 << group) whose rules were all checked unless the verdict says otherwise. Other
     * rules pass only if the document lists them under "checked". */
    unsigned groups;
    /* Why the run does not pass although no rule may have failed, a string for each; or NULL. */
    const json_t *errors;
} dc_junit_suite;

/* A test case for each call site with a finding, and one for each rule that has none of those. */
void dc_junit_write(const dc_verdict *verdict, const dc_junit_suite *suite, FILE *file);

#endif
