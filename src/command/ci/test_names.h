/* The names of CTest's tests, from what their processes recorded. For one thread. */
#ifndef DC_TEST_NAMES_H
#define DC_TEST_NAMES_H

#include <jansson.h>
#include <stdbool.h>

/* In each of a list of findings, "tests" holds names and `ctest` records. Afterwards it holds names
 * alone, each once. They come from the object `known`, which a run stores. With `may_ask`, one that
 * is not there is asked of the ctest that the record names, and added. That executes a program, so
 * it is not for a stored run. A test that stays unknown goes by its command line. */
void dc_test_names_resolve(json_t *findings, json_t *known, bool may_ask);

#endif
