/* What the trace of a tour says, by operation. */
#ifndef GPU_TESTS_TOUR_RESULTS_H
#define GPU_TESTS_TOUR_RESULTS_H

#include "ref/tour/known.h"
#include "ref/tour/tour.h"
#include "src/command/verdict/json.h"

#define TOUR_OPERATIONS_MAX 1024

typedef struct {
    size_t count, operation_count; /* with and without the row of DC_TOUR_BETWEEN */
    dc_operation_result operations[TOUR_OPERATIONS_MAX];
    dc_visit *visits[TOUR_OPERATIONS_MAX][DC_PLACE_COUNT]; /* NULL where there was none */
    uint32_t type, version;                                /* of the backend, and of Kokkos */
    json_t *fences;                                        /* whose keys are their labels */
    size_t unwitnessed;                                    /* visits */
    bool is_whole;                                         /* the trace lost nothing */
    bool ended;
    dc_label unfinished; /* the operation in which the trace stops, or "" */
} tour_results;

/* They last as long as the process. NULL, after a message, if there is no trace to read. */
const tour_results *tour_results_read(const char *run_directory);

#endif
