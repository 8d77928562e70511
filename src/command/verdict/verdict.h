/* Findings, unchecked rules and the exit status, for every command that judges. For one thread. */
#ifndef DC_VERDICT_H
#define DC_VERDICT_H

#include <stdint.h>

#include "ref/verdict/verdict.h"
#include "src/command/verdict/json.h"

typedef struct {
    json_t *document; /* the JSON report, owned; a command adds its own keys */
    dc_leniency leniency;
    bool unchecked[DC_RULE_LIMIT];
    bool has_program_failed, has_unmet_request;
    size_t errors, warnings;  /* that were neither allowed nor suppressed */
    dc_conclusion conclusion; /* set by dc_verdict_conclude() */
} dc_verdict;

dc_verdict dc_verdict_new(const dc_leniency *leniency);
void dc_verdict_free(dc_verdict *verdict);

typedef struct {
    dc_rule rule;
    dc_severity severity; /* before --deny */
    uint64_t count;
    bool is_suppressed;
} dc_verdict_finding;

/* Adds a finding, under "allowed", "suppressed" or "advice" if it is that, and returns it,
 * borrowed. The caller sets its "message", which says what and where in one line, and any further
 * keys, and may replace its "remedy". */
json_t *dc_verdict_add(dc_verdict *verdict, dc_verdict_finding found);

/* Adds a line, such as what was expected, under a finding, and takes it over. */
void dc_finding_explain(json_t *finding, json_t *line);

/* The first reason given for a rule stands. */
void dc_verdict_unchecked(dc_verdict *verdict, dc_rule rule, const char *reason);

/* The command checks the groups whose bits (1 << group) are given, less the rules that need one of
 * `lacks`. Any other rule that was asked for is unchecked. */
void dc_verdict_checks_only(dc_verdict *verdict, unsigned groups, unsigned lacks);

/* Sets "verdict" from the findings that were added. With `may_be_clean` false, as when
 * nothing or only a part was seen, the lack of an error is not a pass. */
dc_exit dc_verdict_conclude(dc_verdict *verdict, bool may_be_clean);

/* The findings, the unchecked rules and a last line with the verdict, for a person. */
void dc_verdict_print(const dc_verdict *verdict, FILE *stream);

#endif
