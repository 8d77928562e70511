/* What a property sees of the engine. A case is a tape of 32-bit little-endian words, one for each
 * draw; past its end draws give 0, so any byte string is a case and the empty one is the simplest.
 *
 * A property keeps no state between calls and makes one draw per statement, because C fixes no
 * order within an initialiser or an argument list. A case belongs to one thread. The names given to
 * it are kept as pointers, so they must be static. */
#ifndef DC_CASE_H
#define DC_CASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct dc_case dc_case;
typedef void dc_property(dc_case *c);

typedef struct {
    const char *name;
    dc_property *run;
    uint64_t cases; /* how many seeded cases a test runs */
} dc_property_info;

/* Begins the body of `void prop_NAME(dc_case *c)`. The section lets a test find one that is missing
 * from props/properties.bzl, and so would never run. */
#define DC_PROPERTY(name, cases)                                                                   \
    dc_property prop_##name;                                                                       \
    const dc_property_info dc_property_##name = {#name, prop_##name, cases};                       \
    static const dc_property_info *const dc_defined_##name                                         \
        __attribute__((used, section("dc_properties"))) = &dc_property_##name;                     \
    void prop_##name(dc_case *c)

/* From 0 to `max` inclusive. Let 0 be the simplest value. */
uint32_t dc_draw(dc_case *c, const char *name, uint32_t max);

/* "One more?" before each item of a list that has `count` so far and may have `cap`. */
bool dc_draw_more(dc_case *c, const char *name, size_t count, size_t cap);

/* For parsers: the rest of the tape as raw bytes, with a NUL after them. The case owns them. A
 * seeded run builds them from the property's dictionary and corpus. `size` may be NULL. */
const char *dc_draw_rest(dc_case *c, const char *name, size_t *size);

/* Declares a situation that some seeded case must reach, and whether this one does. */
void dc_cover(dc_case *c, const char *situation, bool reached);

/* Marks the case as saying nothing; return afterwards. Too many of these fail the run. */
void dc_discard(dc_case *c);

/* Counts a check, records the first that fails, and returns `holds`. */
bool dc_case_check(dc_case *c, bool holds, const char *file, int line, const char *condition);

#define DC_CHECK(c, condition)                                                                     \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            dc_case_check(c, false, __FILE__, __LINE__, #condition);                               \
            return;                                                                                \
        }                                                                                          \
        dc_case_check(c, true, __FILE__, __LINE__, #condition);                                    \
    } while (0)

#endif
