/* One kernel or fence on its way through a chaining tool. The child must get what Kokkos would give
 * it: no end without a begin, the end of the same kind, and the id that it chose at the begin
 * (beginParallelFor() and endParallelFor(), Kokkos_Profiling.cpp, 4.6.01). */
#ifndef DC_PAIR_H
#define DC_PAIR_H

#include <stdbool.h>

#include "ref/event.h"

typedef enum {
    DC_PAIR_SOUND,
    DC_PAIR_END_WITHOUT_BEGIN,
    DC_PAIR_END_OF_OTHER_KIND,
    DC_PAIR_END_WITH_OTHER_ID,
    DC_PAIR_NO_END,
    DC_PAIR_FAULTS
} dc_pair_fault;

/* Starts as zeros but for `call`. */
typedef struct {
    dc_call call;
    bool ending; /* the tool has been given the end */
    bool child_began, child_awaits_end;
    uint64_t child_id;
} dc_pair;

/* In each of these, `pair` is the one whose begin or end the thread is in, or NULL.
 *
 * The child gets a begin and answers `id`. False if that is not the pair's begin: the tool has made
 * it up or held it back, and may end it whenever it likes. */
bool dc_pair_child_begins(dc_pair *pair, dc_call call, uint64_t id, bool child_has_end);

dc_pair_fault dc_pair_child_ends(dc_pair *pair, dc_call call, uint64_t id, bool child_has_begin);

/* The tool has returned from the end. */
dc_pair_fault dc_pair_close(const dc_pair *pair);

#endif
