/* Says once what many processes say alike. For one thread. */
#ifndef DC_REPORT_MERGER_H
#define DC_REPORT_MERGER_H

#include <jansson.h>

#include "ref/rules.h"
#include "src/command/report/list.h"

/* What several processes have in common, and which they are, as indices into job->processes. */
typedef struct {
    dc_rule rule;
    const char *key; /* NULL for all that came past the limit */
    json_t *record;  /* the caller's to set; freed with the entry */
    int64_t count;
    dc_numbers processes;
} dc_merged;

typedef struct {
    DC_LIST(dc_merged) entries;
    json_t *index[DC_RULE_LIMIT]; /* from a key to a position */
    size_t others[DC_RULE_LIMIT]; /* one more than the position of the entry with no key */
} dc_merger;

/* Counts a process under a rule and a key, or under none if that is NULL or past the rule's first
 * 1,000. The entry stays in place until the next call. */
dc_merged *dc_merge(dc_merger *merger, dc_rule rule, const char *key, int64_t count,
                    size_t process);
void dc_merger_free(dc_merger *merger);

/* A sum of counts that stops at the largest number. */
int64_t dc_sum(int64_t a, int64_t b);

#endif
