/* Judges the events of this process as they come, with the checker and the tour of ref/. Threads
 * must take turns. */
#ifndef TOUR_FUZZER_LIVE_H
#define TOUR_FUZZER_LIVE_H

#include "gpu_tests/tour/start.h"
#include "ref/tour/tour.h"

typedef struct {
    dc_visit visit;
    dc_symptom symptom;
} live_finding;

/* Starts Kokkos under these judges. Takes the known defects from KNOWN_VARIABLE. A
 * process that cannot be judged, now or later, says why and exits with 2 or 3. */
started_kokkos live_start(void);

/* At the end of a program, for what has shown since its last operation. */
void live_flush(void);

/* The first that no known defect accounts for, or NULL. */
const live_finding *live_first_finding(void);

#endif
