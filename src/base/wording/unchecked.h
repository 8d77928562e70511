/* Which identifier rules a process gave no chance to fire, and why; for the checker's own summary
 * and for `devcheck report`. Pure. */
#ifndef DC_WORDING_UNCHECKED_H
#define DC_WORDING_UNCHECKED_H

#include "ref/devid.h"
#include "ref/findings.h"
#include "ref/verdict/evidence.h"

/* What could be seen of one process. */
typedef struct {
    dc_dialect dialect;
    bool types[DC_TYPE_MAX + 1]; /* the backends that its kernels named */
    const char *witness;         /* "cupti", "hip" or "none" */
    const char *why_no_witness;  /* may be NULL */
    bool has_witnessed_kernel;
    bool forbids_default, entered_region;
    const char *forbidden_region; /* NULL for everywhere */
} dc_sight;

/* Still raw: escape it for where it goes. Empty for a rule that was checked, or is switched off. */
typedef struct {
    char text[400];
} dc_unchecked_words;

dc_unchecked_words dc_word_unchecked(const dc_sight *sight, dc_rule rule);

/* What the words for a gap may quote. Each text may be NULL. */
typedef struct {
    const char *why_no_witness, *why_no_gpus, *region, *stated;
    uint32_t backend; /* the one that went unwitnessed */
    bool is_predicted, is_virtual;
} dc_gap_details;

dc_unchecked_words dc_word_gap(dc_gap gap, const dc_gap_details *details);

#endif
