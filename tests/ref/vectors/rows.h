/* The rows of ref/vectors/upstream.tsv, for Criterion tests. */
#ifndef DC_ROWS_H
#define DC_ROWS_H

#include <stdbool.h>

#include "ref/release.h"

/* Every kind of row belongs to one subject, and a kind that belongs to none fails every reader. */
typedef enum {
    DC_ROWS_IDENTIFIER, /* kernel-id, fence-id, decode, interface-version */
    DC_ROWS_SELECTION   /* visible-list, parse, runtime-ordinal, ctest-device, query */
} dc_row_subject;

typedef struct {
    int line;
    const char *kind, *releases, *input, *expected, *source;
} dc_row;

/* Whether the row holds for the release. False too for a row that it does not understand. */
typedef bool dc_row_test(const dc_row *row, dc_release release);

/* Tests each row of the subject on every listed release in the row's range ("develop" is the
 * newest), and fails the Criterion test for each that does not hold. Returns the number of rows. */
int dc_rows_expect(dc_row_subject subject, dc_row_test *test);

#endif
