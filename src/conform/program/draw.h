/* Draws programs that Kokkos can produce. The empty tape gives an empty Serial program. */
#ifndef DC_PROGRAM_DRAW_H
#define DC_PROGRAM_DRAW_H

#include "src/conform/cases/case.h"
#include "src/conform/program/program.h"

/* What a program may hold besides kernels that follow one another on one thread. */
typedef enum {
    DC_WITH_NESTING = 1 << 0, /* kernels within host kernels */
    DC_WITH_THREADS = 1 << 1, /* up to four, whose steps interleave */
    DC_WITH_FENCES = 1 << 2,
    DC_WITH_REGIONS = 1 << 3,
    DC_WITH_DATA = 1 << 4,       /* allocations, copies and dual views */
    DC_WITH_NOTES = 1 << 5,      /* sections, marks, metadata and tuning */
    DC_WITH_ODD_LABELS = 1 << 6, /* those of dc_odd_label() */
    DC_WITH_EVERYTHING = (1 << 7) - 1,
} dc_features;

/* Any listed release; the simplest is the newest. */
dc_release dc_release_draw(dc_case *c);

/* `features` is a union of dc_features. Everything that is opened is closed, labels are static,
 * and steps that the release never raises are left out. */
void dc_program_draw(dc_case *c, dc_release release, unsigned features, dc_program *out);

/* Labels that are quoted, multi-line, UTF-8 and so on, but never empty; NULL past the end. */
const char *dc_odd_label(size_t index);

#endif
