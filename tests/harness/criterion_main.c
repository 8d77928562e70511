/* Criterion's own main passes when it finds no test, and knows nothing of Bazel. */
#include <criterion/criterion.h>
#include <criterion/hooks.h>
#include <criterion/options.h>
#include <criterion/output.h>
#include <criterion/stats.h>
#include <stdio.h>
#include <stdlib.h>

static size_t tests_passed;

ReportHook(POST_ALL)(struct criterion_global_stats *stats)
{
    tests_passed = stats->tests_passed;
}

int main(int argc, char **argv)
{
    struct criterion_test_set *tests = criterion_initialize();
    const char *filter = getenv("TESTBRIDGE_TEST_ONLY"), *report = getenv("XML_OUTPUT_FILE");
    bool passed = true;
    if (criterion_handle_args(argc, argv, true)) {
        if (filter)
            criterion_options.pattern = filter;
        if (getenv("TESTBRIDGE_TEST_RUNNER_FAIL_FAST"))
            criterion_options.fail_fast = true;
        if (report)
            criterion_add_output("xml", report);
        passed = criterion_run_all_tests(tests);
        if (passed && tests_passed == 0) {
            fputs("no test ran\n", stderr);
            passed = false;
        }
    }
    criterion_finalize(tests);
    return passed ? 0 : 1;
}
