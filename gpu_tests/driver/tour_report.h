/* A tour's results against the known defects, for a person and as JSON. */
#ifndef GPU_TESTS_TOUR_REPORT_H
#define GPU_TESTS_TOUR_REPORT_H

#include "gpu_tests/driver/tour_results.h"

typedef struct {
    size_t defects; /* known ones that were found */
    size_t new_findings, gone;
} tour_standing;

void tour_print_table(FILE *out, const tour_results *results, dc_known known);

/* Each known defect, then what is new and what has gone. */
tour_standing tour_print_standing(FILE *out, const tour_results *results, dc_known known);

/* Adds the keys "operations", "findings" and "gone". */
void tour_add_json(json_t *document, const tour_results *results, dc_known known);

#endif
