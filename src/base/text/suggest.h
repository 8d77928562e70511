/* "Did you mean". Pure. */
#ifndef DC_SUGGEST_H
#define DC_SUGGEST_H

#include <stddef.h>

/* Start with {typed}, offer each candidate, then read `best`, which stays NULL if none is near. */
typedef struct {
    const char *typed;
    const char *best;
    size_t distance;
} dc_suggestion;

void dc_suggest(dc_suggestion *suggestion, const char *candidate);

#endif
