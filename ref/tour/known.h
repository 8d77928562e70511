/* The known defects of one build of Kokkos, against what a tour found. All pure. */
#ifndef DC_TOUR_KNOWN_H
#define DC_TOUR_KNOWN_H

#include <stddef.h>

#include "ref/tour/symptom.h"

#define DC_ANY_OPERATION "*"

typedef struct {
    const char *defect;    /* its name on the page of Kokkos's defects */
    const char *operation; /* or DC_ANY_OPERATION */
    dc_symptoms symptoms;
} dc_known_defect;

typedef struct {
    const dc_known_defect *rows;
    size_t count;
} dc_known;

/* All that a tour found of one operation. */
typedef struct {
    const char *operation;
    bool visited[DC_PLACE_COUNT];
    dc_symptoms symptoms[DC_PLACE_COUNT];
} dc_operation_result;

/* The defect that accounts for a symptom of an operation, or NULL if the symptom is new. */
const char *dc_known_defect_of(dc_known known, const char *operation, dc_symptom symptom);

/* Those of `symptoms` that no defect accounts for. */
dc_symptoms dc_known_new(dc_known known, const char *operation, dc_symptoms symptoms);

typedef struct {
    dc_symptoms found;
    dc_symptoms gone;    /* looked for where they had to show, and not found */
    dc_symptoms untried; /* the tour did not go where they have to show */
} dc_known_standing;

dc_known_standing dc_known_look_for(const dc_known_defect *row, const dc_operation_result *results,
                                    size_t count);

#endif
