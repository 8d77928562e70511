/* The names of CTest's tests, from what their processes recorded. For one thread. */
#ifndef DC_TEST_NAMES_H
#define DC_TEST_NAMES_H

#include <jansson.h>

#include "src/command/memory/list.h"
#include "src/command/memory/table.h"

typedef struct {
    json_t *known; /* from a hash of each `ctest` record to its test's name; a run stores this */
    bool may_ask;  /* which executes the program that a record names, so not for a stored run */
    DC_LIST(json_t *) answers; /* what CTest has listed; start this and the next from {0} */
    dc_table listings;         /* from a build tree to one of those */
} dc_test_names;

/* A new string for the test of a `ctest` record. One that stays unknown goes by its command line.
 */
json_t *dc_test_names_find(dc_test_names *names, const json_t *record);

/* Leaves `known` to its owner. */
void dc_test_names_free(dc_test_names *names);

#endif
