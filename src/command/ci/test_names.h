/* The names of CTest's tests, from what their processes recorded. For one thread. */
#ifndef DC_TEST_NAMES_H
#define DC_TEST_NAMES_H

#include <jansson.h>

typedef struct {
    json_t *known; /* from a hash of each `ctest` record to its test's name; a run stores this */
    /* An object in which to keep CTest's answers, or NULL if it must not be asked. Asking executes
     * the program that a record names, so it is not for a stored run. */
    json_t *listings;
} dc_test_names;

/* A new string for `test`, which is a name already or a `ctest` record. A test that stays unknown
 * goes by its command line. */
json_t *dc_test_names_find(const dc_test_names *names, json_t *test);

/* The same for a list, with each name once. */
json_t *dc_test_names_find_all(const dc_test_names *names, const json_t *tests);

#endif
