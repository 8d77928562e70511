/* Makes a failing tape simpler: fewer words, then lower words from the first on, then less text. */
#ifndef DC_SHRINK_H
#define DC_SHRINK_H

#include <stdbool.h>

#include "src/conform/cases/tape.h"

/* Whether *candidate fails in the same way as the original. If it does, set *candidate to
 * dc_case_tape() of the case that played it, which drops what was never drawn; that is optional,
 * and it saves many attempts. */
typedef bool dc_still_fails(dc_tape *candidate, void *context);

typedef struct {
    uint8_t *bytes; /* the caller frees them; NULL if memory was short */
    size_t size;
    size_t attempts;
} dc_shrunk;

/* Calls `still_fails` at most `budget` times. `failing` is copied first, so it may be a view of the
 * case that `still_fails` uses. */
dc_shrunk dc_shrink(dc_tape failing, dc_still_fails *still_fails, void *context, size_t budget);

#endif
