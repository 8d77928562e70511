#include "src/command/job/merged.h"

#include <search.h>

#define FINDINGS_PER_RULE 10000

static int compare_findings(const void *first, const void *second)
{
    return dc_job_compare_findings(first, second);
}

static dc_merged_finding *find(const dc_merged *merged, const dc_job_finding *finding)
{
    dc_merged_finding *const *found = tfind(finding, &merged->tree, compare_findings);
    return found ? *found : NULL;
}

static dc_merged_finding *keep(dc_merged *merged, const dc_job_finding *finding)
{
    dc_merged_finding *entry = dc_pool_take(&merged->pool, 1, sizeof *entry);
    entry->finding = *finding;
    entry->finding.count = 0;
    if (finding->call)
        entry->finding.call = dc_pool_copy(&merged->pool, finding->call, 1, sizeof *finding->call);
    entry->order = merged->entries.count;
    *DC_APPEND(merged->entries) = entry; /* NOLINT(bugprone-sizeof-expression): a list of them */
    merged->counts[finding->rule]++;
    dc_memory_or_stop(tsearch(entry, &merged->tree, compare_findings));
    return entry;
}

void dc_merged_add(dc_merged *merged, const dc_job_finding *finding, size_t process)
{
    dc_job_finding added = *finding;
    dc_merged_finding *entry = find(merged, &added);
    if (!entry && merged->counts[added.rule] >= FINDINGS_PER_RULE) {
        added.is_others = true;
        entry = find(merged, &added);
    }
    if (!entry)
        entry = keep(merged, &added);
    entry->finding.count = dc_sum(entry->finding.count, added.count);
    size_t known = entry->processes.count;
    if (!known || entry->processes.items[known - 1] != (int64_t)process)
        *DC_APPEND(entry->processes) = (int64_t)process;
}

static void take_raised(void *context, const dc_job_finding *finding)
{
    dc_merged *merged = context;
    dc_merged_add(merged, finding, (size_t)(finding->process - merged->processes));
}

dc_job_sink dc_merged_sink(dc_merged *merged, const dc_job_process *processes)
{
    merged->processes = processes;
    return (dc_job_sink){take_raised, merged};
}

static int compare_entries(const void *first, const void *second)
{
    const dc_merged_finding *a = *(dc_merged_finding *const *)first;
    const dc_merged_finding *b = *(dc_merged_finding *const *)second;
    if (a->finding.rule != b->finding.rule)
        return DC_COMPARE(a->finding.rule, b->finding.rule);
    if (a->finding.severity != b->finding.severity)
        return a->finding.severity == DC_ERROR ? -1 : 1;
    if (a->finding.count != b->finding.count)
        return DC_COMPARE(b->finding.count, a->finding.count);
    return DC_COMPARE(a->order, b->order);
}

void dc_merged_sort(dc_merged *merged)
{
    DC_SORT(merged->entries, compare_entries); /* NOLINT(bugprone-sizeof-expression) */
}

static void free_entry(void *entry)
{
    free(((dc_merged_finding *)entry)->processes.items);
}

void dc_merged_free(dc_merged *merged)
{
    tdestroy(merged->tree, free_entry);
    free(merged->entries.items);
    dc_pool_free(&merged->pool);
}
