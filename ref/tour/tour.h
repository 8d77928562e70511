/* Judges each operation of a tour from the events of its run, which hold the regions of marks.h.
 * The threads of a tour take turns, so its events are one sequence. All pure.
 *
 * The standard is Kokkos's own, from the API reference of ExecutionSpace, view_alloc and deep_copy:
 * a call that is given an instance puts its work there, and waits for no other. */
#ifndef DC_TOUR_H
#define DC_TOUR_H

#include "ref/check.h"
#include "ref/tour/symptom.h"

/* The name under which symptoms go that show while instances are made or freed. */
#define DC_TOUR_BETWEEN "(between operations)"

/* The first showing of a symptom. */
typedef struct {
    dc_label label; /* of the latest callback to begin, if any has; or an exception's text */
    bool has_work;
    dc_work work;
} dc_tour_evidence;

/* One operation, played once. */
typedef struct {
    dc_label operation;
    bool
        witnessed; /* if not, `given` and `place` are unknown and nothing was judged against them */
    dc_work given; /* the instance's device and stream */
    dc_place place;
    uint32_t launches; /* in the call itself */
    dc_symptoms symptoms;
    dc_tour_evidence evidence[DC_SYMPTOM_COUNT];
} dc_visit;

typedef enum {
    DC_TOUR_OUTSIDE,
    DC_TOUR_AT_DEFAULT,
    DC_TOUR_IN_OPERATION,
    DC_TOUR_IN_CALL
} dc_tour_phase;

/* Start from {0}. */
typedef struct {
    dc_tour_phase phase;
    uint32_t other_regions; /* that are open inside the one that began this phase */
    int64_t open_kernels, open_fences, open_copies;
    bool knows_default, ended;
    dc_work default_instance;
    dc_label latest;
    uint64_t raised[DC_SYMPTOM_COUNT]; /* by the checker, as of the event before */
    dc_visit visit, finished;
} dc_tour;

/* Call with each event, after `check` has had it. Returns a visit that the event has finished,
 * which lasts until the next one is, or NULL. */
const dc_visit *dc_tour_event(dc_tour *tour, const dc_check *check, const dc_event *event);

/* Finishes what has shown since the last operation. NULL if that is nothing. */
const dc_visit *dc_tour_flush(dc_tour *tour);

#endif
