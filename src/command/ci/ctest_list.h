/* Asks CTest for a build tree's tests. For one thread. */
#ifndef DC_CTEST_LIST_H
#define DC_CTEST_LIST_H

#include <jansson.h>

/* The "tests" of `ctest --show-only=json-v1`, as a new list, which is empty after a message if
 * ctest does not answer. `config` may be NULL. */
json_t *dc_ctest_list(const char *program, const char *tree, const char *config);

#endif
