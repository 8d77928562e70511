#include "src/command/report/review.h"

#include "src/command/ci/test_names.h"
#include "src/command/stack/stack.h"

static void name_tests_of_processes(dc_stored_job *stored, const dc_test_names *names)
{
    DC_EACH (details, stored->details) {
        if (details->test || !details->ctest)
            continue;
        json_t *record = json_loads(details->ctest, 0, NULL),
               *name = dc_test_names_find(names, record);
        details->test = dc_stored_text(stored, json_string_value(name));
        json_decref(name);
        json_decref(record);
    }
}

void dc_report_review(dc_report *report, dc_suppressions *known, bool may_ask_ctest)
{
    /* A clean test that is wrapped in `run` should not pay for a listing of the whole suite. */
    bool is_worth_asking = json_array_size(report->worded) > 0 || report->job.process_count > 1;
    dc_test_names names = {report->stored.test_names,
                           may_ask_ctest && is_worth_asking ? json_object() : NULL};
    size_t i;
    json_t *finding;
    json_array_foreach (report->worded, i, finding)
        json_object_set_new(finding, "tests",
                            dc_test_names_find_all(&names, json_object_get(finding, "tests")));
    name_tests_of_processes(&report->stored, &names);
    json_decref(names.listings);

    dc_stack_name(report->worded);
    dc_suppressions_apply(known, report->verdict.document);
    dc_report_conclude(report);
}
