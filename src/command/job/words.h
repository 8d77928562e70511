/* Puts a judged job into words, and into a verdict's document. For one thread. */
#ifndef DC_JOB_WORDS_H
#define DC_JOB_WORDS_H

#include "src/base/wording/unchecked.h"
#include "src/command/job/merged.h"
#include "src/command/job/names.h"
#include "src/command/verdict/verdict.h"

/* Adds a finding to the verdict, and returns it, borrowed. */
json_t *dc_words_add_finding(const dc_job *job, const dc_merged_finding *entry,
                             dc_verdict *verdict);

/* For that: each gives the message and the other keys to a finding of its group. */
void dc_words_for_call(const dc_job *job, const dc_merged_finding *entry, json_t *added);
void dc_words_for_placement(const dc_job *job, const dc_merged_finding *entry, json_t *added);

/* One plain sentence on the placement, such as "4 ranks share one GPU; 3 are idle". Empty for a job
 * that had nothing to do with GPUs. `merged` must be sorted. */
dc_phrase dc_words_headline(const dc_job *job, const dc_merged *merged);

/* What only the caller knows of why a process has a gap. */
typedef dc_gap_details dc_words_details_of(const void *context, size_t process);

/* A gap in words, after the names of `processes` unless they are all the job has. */
dc_phrase dc_words_gap(const dc_job *job, dc_gap gap, const dc_numbers *processes,
                       const dc_gap_details *details);

/* Judges which rules were checked, and lists them under "checked" and "unchecked". `details_of` may
 * be NULL. */
void dc_words_add_coverage(const dc_job *job, const dc_merged *merged,
                           dc_words_details_of *details_of, const void *context,
                           dc_verdict *verdict, dc_job_rule_state states[DC_RULE_LIMIT]);

#endif
