/* Findings as a person is told them. The JSON has an entry for each label, stack and program; the
 * text, the page, JUnit and SARIF say each problem once. Every result is new. For one thread. */
#ifndef DC_DIGEST_H
#define DC_DIGEST_H

#include <jansson.h>
#include <stdbool.h>

/* One problem for each defect of Kokkos, for each message at each call site, and for each other
 * finding, the gravest first. A problem is shaped like its first finding, with the sum of their
 * "count", the union of their "ranks" and "tests", their "programs", and the "findings"
 * themselves. */
json_t *dc_digest(const json_t *findings);

bool dc_digest_is_kokkos_defect(const json_t *problem);

/* "1 error, 0 warnings, 3 suppressed", given the problems of the document's "findings". */
json_t *dc_digest_counts(const json_t *document, const json_t *problems);

/* Its message, with how often it happened. */
json_t *dc_digest_headline(const json_t *problem);

/* The same with its call site and tests, for where there is one line. */
json_t *dc_digest_summary(const json_t *problem);

/* Its call site and that one's nearest callers, a line for each. */
json_t *dc_digest_frames(const json_t *problem);

/* Its tests and programs, a line for each kind that it has. */
json_t *dc_digest_origins(const json_t *problem);

/* All that stands between its headline and its remedy: frames, origins and details. */
json_t *dc_digest_lines(const json_t *problem);

/* A sentence on an entry of "unused_suppressions". */
json_t *dc_digest_unused(const json_t *entry);

#endif
