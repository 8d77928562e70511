#include "src/command/job/words.h"

json_t *dc_words_add_finding(const dc_job *job, const dc_merged_finding *entry, dc_verdict *verdict)
{
    const dc_job_finding *finding = &entry->finding;
    json_t *added = dc_verdict_add(
        verdict, (dc_verdict_finding){finding->rule, finding->severity, (uint64_t)finding->count,
                                      .is_suppressed = entry->subject.suppressed_by != NULL});
    dc_names_add_keys(job, &entry->processes, added);
    if (finding->call)
        dc_words_for_call(job, entry, added);
    else
        dc_words_for_placement(job, entry, added);
    return added;
}
