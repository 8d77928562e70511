/* What differs between Kokkos releases. A new release is a new row in release.c. All pure. */
#ifndef DC_RELEASE_H
#define DC_RELEASE_H

#include <stddef.h>

#include "devid.h"
#include "status.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A version as Kokkos's own KOKKOS_VERSION macro has it: 4.6.01 is 40601. */
#define DC_VERSION(major, minor, patch) ((major)*10000u + (minor)*100u + (patch))

/* How a release chooses a device; assign.h has the rules. */
typedef enum {
    DC_SELECTS_ON_REQUEST, /* to 3.3: by rank only if given a number of devices */
    DC_SELECTS_ORDINAL,    /* 3.4 to 3.6: a device id is a runtime ordinal */
    DC_SELECTS_FROM_LIST,  /* 3.7 to 4.2: it is a position in the visible list */
    DC_SELECTS_LIST_ONLY,  /* 4.3 on: and the old count and skip settings are gone */
} dc_selection;

/* Patch releases that behave alike. */
typedef struct {
    uint32_t first, last;
    uint32_t interface_version;
    dc_dialect dialect;
    uint32_t type_count; /* it names the types below this code */
    dc_selection selection;
    uint32_t rank_variables; /* how many launchers' local-rank variables it reads */
} dc_series;

typedef struct {
    const dc_series *series; /* for a version that is not listed, the nearest before it */
    uint32_t version;
    bool known; /* false if the version is not listed */
    bool exact; /* false if the version is only the newest that fits an interface version */
} dc_release;

/* Oldest first; NULL past the end. */
const dc_series *dc_release_series(size_t index);

dc_release dc_release_newest(void);

/* Reads "4.6.01", "4.6.1", or "4.6" for its last patch, with an optional "v" and blanks around.
 * DC_ERR_RANGE for a release before 2.9. */
DC_MUST_USE dc_status dc_release_parse(const char *text, dc_release *out);

/* From what a tool is told. `kokkos_version` is the "Kokkos Version" metadata, or NULL. */
dc_release dc_release_detect(uint64_t interface_version, const char *kokkos_version);

/* As Kokkos spells it: "4.6.01", but "5.0.2". */
typedef struct {
    char text[9];
} dc_release_name;
dc_release_name dc_release_spell(uint32_t version);

#ifdef __cplusplus
}
#endif
#endif
