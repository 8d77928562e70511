/* The findings about the calls of one process. Repeats are counted, not stored. All pure. */
#ifndef DC_FINDINGS_H
#define DC_FINDINGS_H

#include <stdbool.h>
#include <string.h>

#include "check/map.h"
#include "event.h"
#include "rules.h"

#define DC_LABEL_MAX 200
#define DC_FINDINGS_PER_RULE 128
#define DC_ID_RULE_COUNT DC_FIRST_PLACEMENT_RULE /* as of 1.0.0; a rule's row has its group */

typedef struct {
    char text[DC_LABEL_MAX + sizeof "..."];
} dc_label;

/* A long label is cut between two UTF-8 characters and ends in "...". */
void dc_label_set(dc_label *label, const char *text);

typedef enum {
    DC_PAIRED,
    DC_NO_BEGIN,
    DC_WRONG_KIND,
    DC_NEVER_ENDED
} dc_pairing;

typedef struct {
    dc_rule rule;
    uint64_t count;
    dc_call call;
    dc_pairing pairing;
    uint32_t reported;
    int64_t expected;                 /* the right id, in the full layout */
    int64_t ordinal;                  /* the device that was really used */
    uint64_t stream, expected_stream; /* or 0 */
    dc_label label, region;
    uint64_t site;        /* stands for the call's stack, or is 0 */
    uint32_t type, owner; /* foreign-memory: the runtime, and the device that has the memory */
    dc_label view;        /* that memory's View, or the source of a deep copy */
} dc_finding;

/* Past its limit, a rule has one more finding, which counts all others. */
typedef struct {
    uint32_t count[DC_RULE_LIMIT];
    dc_finding of[DC_RULE_LIMIT][DC_FINDINGS_PER_RULE + 1];
    dc_map map;
    uint8_t index_of_entry[DC_MAP_MAX];
} dc_findings;

void dc_findings_clear(dc_findings *findings);

/* False only if no finding of the rule has this label, which must be whole. */
bool dc_findings_may_have(const dc_findings *findings, dc_rule rule, const char *label,
                          size_t length);

/* The index of a finding of the rule that says the same but for its site, or DC_NONE. */
int dc_findings_find_alike(const dc_findings *findings, const dc_finding *finding);

/* Adds finding->count to the finding that says the same, or keeps it as a new one. True if it is
 * new, or its count has passed a power of two. */
bool dc_findings_add(dc_findings *findings, const dc_finding *finding);

/* Adds `count` to one that is kept, with the same result. */
bool dc_findings_repeat(dc_finding *kept, uint64_t count);

#endif
