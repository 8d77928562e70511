/* How identifier findings read, for the checker's own summary and for `devcheck report`. Pure. */
#ifndef DC_WORDING_FINDING_H
#define DC_WORDING_FINDING_H

#include "ref/devid.h"
#include "ref/findings.h"

extern const char *const dc_severity_names[DC_SEVERITY_LIMIT];

/* As JSON and stored files spell them. DC_PAIRED has NULL. */
extern const char *const dc_kind_names[DC_KIND_DEEP_COPY_FENCE + 1];
extern const char *const dc_call_names[DC_CALL_LIMIT];
extern const char *const dc_pairing_names[DC_NEVER_ENDED + 1];

typedef struct {
    char text[96];
} dc_id_words;

/* "Cuda, device 3, instance 1", "HIP, global fence" or "nothing stated". Types from
 * `type_count` on are unknown. */
dc_id_words dc_word_id(dc_devid_reading read, uint32_t type_count);

/* Labels in it are still raw: escape them for where they go. A line that is not needed is empty. */
typedef struct {
    char subject[640];  /* fence "halo exchange" in region "solve" */
    char lines[2][320]; /* reported ..., expected ... */
} dc_finding_words;

/* `others` is for the finding that counts whatever came past the limit; `uuid`, that of the GPU
 * really used, may be NULL. */
dc_finding_words dc_word_finding(const dc_finding *finding, bool others, dc_dialect dialect,
                                 const char *uuid);

#endif
