/* What can be wrong with an operation of Kokkos that was given an instance. All pure. */
#ifndef DC_TOUR_SYMPTOM_H
#define DC_TOUR_SYMPTOM_H

#include <stdint.h>

#include "ref/rules.h"

/* Where the given instance is, beside the default one. Each can show all that the one before can.
 */
typedef enum {
    DC_ON_DEFAULT_INSTANCE,
    DC_ON_ANOTHER_STREAM,
    DC_ON_ANOTHER_DEVICE,
    DC_PLACE_COUNT
} dc_place;

typedef enum {
    /* What the checker finds. */
    DC_SYMPTOM_DEVICE_MISMATCH,
    DC_SYMPTOM_TYPE_MISMATCH,
    DC_SYMPTOM_STREAM_MISMATCH,
    DC_SYMPTOM_FIELD_OVERFLOW,
    DC_SYMPTOM_UNPAIRED_EVENT,
    DC_SYMPTOM_FENCE_WITHOUT_DEVICE,
    DC_SYMPTOM_FOREIGN_MEMORY,
    /* The ways to ignore an instance. */
    DC_SYMPTOM_LAUNCH_ELSEWHERE,
    DC_SYMPTOM_MEMSET_ELSEWHERE,
    DC_SYMPTOM_COPY_ELSEWHERE,
    DC_SYMPTOM_ALLOCATION_ELSEWHERE,
    DC_SYMPTOM_WAIT_ELSEWHERE,
    DC_SYMPTOM_GLOBAL_FENCE,
    DC_SYMPTOM_DEVICE_WAIT, /* for a whole device, outside any fence that a tool is told of */

    DC_SYMPTOM_UNREPORTED_WORK,
    DC_SYMPTOM_EXCEPTION,
    DC_SYMPTOM_COUNT
} dc_symptom;

/* A set, with the bit 1 << symptom. */
typedef uint32_t dc_symptoms;
#define DC_SYMPTOM_BIT(symptom) ((dc_symptoms)1 << (symptom))

typedef struct {
    const char *name; /* the rule's id, and after a slash the way in which it was broken */
    dc_rule rule;     /* DC_RULE_LIMIT for none */
    dc_place needs;   /* the nearest place at which it is sure to show */
} dc_symptom_info;

extern const dc_symptom_info dc_symptom_table[DC_SYMPTOM_COUNT];

DC_MUST_USE dc_status dc_symptom_find(const char *name, dc_symptom *out);

#endif
