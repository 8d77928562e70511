/* Why a rule was not checked, in words; for the checker's own summary and for the commands. Pure.
 */
#ifndef DC_WORDING_UNCHECKED_H
#define DC_WORDING_UNCHECKED_H

#include "ref/verdict/evidence.h"

/* What the words may quote. Each text may be NULL. */
typedef struct {
    const char *why_no_witness, *why_no_gpus, *region, *stated;
    uint32_t backend; /* the one that went unwitnessed */
    bool is_predicted, is_virtual;
} dc_gap_details;

/* Still raw: escape it for where it goes. Empty for DC_GAP_NONE. */
typedef struct {
    char text[400];
} dc_unchecked_words;

dc_unchecked_words dc_word_gap(dc_gap gap, const dc_gap_details *details);

#endif
