/* Finds the names of a job's tests, and of the frames of its findings' stacks. */
#include "src/command/ci/test_names.h"
#include "src/command/report/report.h"
#include "src/command/stack/namer.h"

void dc_report_name_tests(dc_stored_job *stored, bool may_ask_ctest)
{
    /* A clean test that is wrapped in `run` should not pay for a listing of the whole suite. */
    bool is_worth_asking = stored->findings.entries.count > 0 || stored->processes.count > 1;
    dc_test_names names = {stored->test_names, .may_ask = may_ask_ctest && is_worth_asking};
    DC_EACH (details, stored->details) {
        if (details->test || !details->ctest)
            continue;
        json_t *record = json_loads(details->ctest, 0, NULL);
        json_t *name = dc_test_names_find(&names, record);
        details->test = dc_stored_text(stored, json_string_value(name));
        json_decref(name);
        json_decref(record);
    }
    dc_test_names_free(&names);
}

void dc_report_name_stacks(dc_merged *findings)
{
    dc_stack_namer *namer = dc_stack_namer_new(&findings->pool);
    for (size_t i = 0; i < findings->entries.count; i++) {
        dc_merged_finding *entry = findings->entries.items[i];
        if (!entry->finding.stack || entry->finding.is_others)
            continue;
        dc_progress("naming the stack of finding %zu of %zu", i + 1, findings->entries.count);
        entry->stack = dc_stack_name(namer, entry->finding.stack);
    }
    dc_progress_clear();
    dc_stack_namer_free(namer);
}
