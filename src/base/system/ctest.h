/* Which of CTest's tests this process belongs to. CTest does not tell a test its name, so this
 * gathers what `ctest --show-only` lists for one: its command, directory and variables.
 * Thread-safe, and it needs only libc. */
#ifndef DC_CTEST_H
#define DC_CTEST_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DC_CTEST_VARIABLES_MAX 64

/* It is large: keep it off a small stack. */
typedef struct {
    char program[PATH_MAX];   /* ctest itself */
    char directory[PATH_MAX]; /* the build tree that it was run on */
    const char *config;       /* its -C, or NULL */

    /* The process that ctest started: this one or an ancestor. */
    int64_t pid;
    char working_directory[PATH_MAX];
    char command[8192]; /* words, each ended by a NUL; those that do not fit are left out */
    size_t command_size;
    /* dc_ctest_hash() of each NAME=VALUE that it was given beyond ctest's own. A value may be a
     * secret, and comparing is all that is needed. */
    uint32_t variables[DC_CTEST_VARIABLES_MAX];
    size_t variable_count;
} dc_ctest_launch;

/* False, at once outside CTest, if no ancestor is a ctest that we may look at. */
bool dc_ctest_find(dc_ctest_launch *out);

uint32_t dc_ctest_hash(const char *variable);

#endif
