/* Suppressions, which set known findings aside. docs/test-suites.md describes the file. All pure.
 *
 *     [default-instance]                 # a rule
 *     label = Kokkos::fence: *
 *     function = solver::step
 *     sites = 2
 */
#ifndef DC_SUPPRESS_H
#define DC_SUPPRESS_H

#include "ref/setting.h"
#include "ref/suppress/frame.h"

typedef enum {
    DC_SUPPRESS_LABEL,
    DC_SUPPRESS_REGION,
    DC_SUPPRESS_PROGRAM,
    DC_SUPPRESS_FUNCTION, /* of the call site */
    DC_SUPPRESS_FILE,     /* of the call site */
    DC_SUPPRESS_FRAME,    /* the function, file or module of any frame */
    DC_SUPPRESS_SITES,    /* not a pattern, but the most call sites that the entry covers */
    DC_SUPPRESS_KEY_LIMIT
} dc_suppress_key;

extern const char *const dc_suppress_key_names[DC_SUPPRESS_KEY_LIMIT];

#define DC_SUPPRESS_CONDITIONS_MAX 16
#define DC_SUPPRESS_SITES_MAX 1000000

typedef struct {
    dc_suppress_key key;
    dc_span pattern;
} dc_suppress_condition;

/* Its patterns point into the text that it was read from. */
typedef struct {
    size_t line;
    dc_span rule;
    dc_suppress_condition conditions[DC_SUPPRESS_CONDITIONS_MAX]; /* all must hold */
    size_t condition_count;
    size_t sites_allowed; /* 0 for any number */

    /* Set by dc_suppress_apply(). */
    bool matched;
    size_t sites_found; /* if there is a limit, among the findings that were left to this entry */
} dc_suppression;

typedef enum {
    DC_SUPPRESS_NOT_TEXT, /* the line holds a NUL */
    DC_SUPPRESS_BAD_LINE, /* neither [RULE] nor KEY = VALUE */
    DC_SUPPRESS_UNKNOWN_RULE,
    DC_SUPPRESS_UNKNOWN_KEY,
    DC_SUPPRESS_NO_RULE,      /* a key stands before the first [RULE] */
    DC_SUPPRESS_REPEATED_KEY, /* only `frame` may be repeated */
    DC_SUPPRESS_TOO_MANY_KEYS,
    DC_SUPPRESS_NO_VALUE,
    DC_SUPPRESS_BAD_QUOTES,
    DC_SUPPRESS_BAD_ESCAPE,
    DC_SUPPRESS_BAD_SITES,
    DC_SUPPRESS_FAULT_LIMIT
} dc_suppress_fault;

/* Start with {.rest = the file's text}. */
typedef struct {
    dc_span rest;
    size_t line; /* the last that was read, from 1 */
    /* After DC_ERR_SYNTAX: what is wrong in that line, and the part at fault. */
    dc_suppress_fault fault;
    dc_span culprit;
} dc_suppress_reader;

/* The next entry. DC_ERR_UNKNOWN after the last, and DC_ERR_SYNTAX for a bad line. */
DC_MUST_USE dc_status dc_suppress_read(dc_suppress_reader *reader, dc_suppression *out);

/* What an entry sees of a finding. A text that the finding lacks is NULL. */
typedef struct {
    const char *rule, *label, *region, *program;
    const dc_frame *stack;
    size_t depth;
    const dc_frame *site; /* dc_frame_call_site() of that stack */

    /* Set by dc_suppress_apply(). */
    const dc_suppression *suppressed_by;
    const dc_suppression *exceeded; /* an entry that matched, but allows fewer call sites */
} dc_suppress_finding;

/* Whether they have one call site. A site with no name may be Kokkos's own code in a stripped
 * program, which all calls pass through, so then the whole stacks must agree. */
bool dc_suppress_is_same_site(const dc_suppress_finding *a, const dc_suppress_finding *b);

bool dc_suppress_matches(const dc_suppression *entry, const dc_suppress_finding *finding);

/* Entries without a limit of sites take their findings first, and then the others in order. One
 * that finds more call sites than it allows takes none, since nothing tells which site is new.
 * `sites` is room for `finding_count` pointers. */
void dc_suppress_apply(dc_suppression *entries, size_t entry_count, dc_suppress_finding *findings,
                       size_t finding_count, const dc_suppress_finding **sites);

/* What a baseline says of a finding: enough to tell its call site from others, and nothing that a
 * rebuild, a moved line or a moved checkout changes. A key that it leaves out is NULL. */
typedef struct {
    const char *values[DC_SUPPRESS_FRAME];
    bool limits_sites;
} dc_suppress_baseline;

/* DC_ERR_UNKNOWN for a finding that stands for many calls, with neither label nor stack: its entry
 * would cover the whole rule. */
DC_MUST_USE dc_status dc_suppress_baseline_of(const dc_suppress_finding *finding,
                                              dc_suppress_baseline *out);

/* Whether a rule reports a defect of Kokkos, which is one and the same whatever call shows it. */
bool dc_suppress_is_kokkos_defect(const char *rule);

#endif
