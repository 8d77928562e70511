/* The identifier findings of one process. Repeats are counted, not stored. All pure. */
#ifndef DC_FINDINGS_H
#define DC_FINDINGS_H

#include <stdbool.h>
#include <string.h>

#include "event.h"
#include "rules.h"

#define DC_LABEL_MAX 200
#define DC_FINDINGS_PER_RULE 128
#define DC_ID_RULE_COUNT DC_FIRST_PLACEMENT_RULE

typedef struct {
    char text[DC_LABEL_MAX + sizeof "..."];
} dc_label;

/* A long label is cut between two UTF-8 characters and ends in "...". */
static inline void dc_label_set(dc_label *label, const char *text)
{
    size_t length = strnlen(text, DC_LABEL_MAX + 1);
    if (length <= DC_LABEL_MAX) {
        memmove(label->text, text,
                length + 1); /* a memcpy would be inlined, at five times the cost */
        return;
    }
    for (length = DC_LABEL_MAX; length > DC_LABEL_MAX - 3 && (text[length] & 0xC0) == 0x80;)
        length--;
    memcpy(label->text, text, length);
    memcpy(label->text + length, "...", sizeof "...");
}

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
} dc_finding;

/* Past its limit, a rule has one more finding, which counts all others. */
typedef struct {
    uint32_t count[DC_ID_RULE_COUNT];
    dc_finding of[DC_ID_RULE_COUNT][DC_FINDINGS_PER_RULE + 1];
} dc_findings;

/* Adds finding->count to the finding that says the same, or keeps it as a new one. True if it is
 * new, or its count has passed a power of two. */
bool dc_findings_add(dc_findings *findings, const dc_finding *finding);

#endif
