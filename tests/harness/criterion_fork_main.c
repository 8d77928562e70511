/* Runs each Criterion test in a plain fork. Criterion's own runner maps its arena where
 * ThreadSanitizer keeps shadow memory, and starts the program anew for each test, which is too slow
 * for mutation. The few functions through which a test would talk to it are defined anew. */

/* The header declares this one read-only, but it is the runner's to set. */
#define criterion_current_test read_only_current_test
#include <criterion/criterion.h>
#undef criterion_current_test
extern const struct criterion_test *criterion_current_test;

#include <criterion/internal/ordered-set.h>
#include <fnmatch.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_bool assertion_failed;

void criterion_send_assert(struct criterion_assert_stats *stats)
{
    if (stats->passed)
        return;
    assertion_failed = true;
    printf("%s:%u: %s\n", stats->file, stats->line, stats->message);
    fflush(stdout);
}

void criterion_abort_test(void)
{
    abort();
}

void cri_asserts_passed_incr(void)
{
}

void criterion_internal_test_setup(void)
{
}

void criterion_internal_test_main(void (*fn)(void))
{
    fn();
}

void criterion_internal_test_teardown(void)
{
}

static void call(void (*fixture)(void))
{
    if (fixture)
        fixture();
}

static bool passes(const struct criterion_suite *suite, const struct criterion_test *test)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        criterion_current_test = test;
        call(suite->data ? suite->data->init : NULL);
        call(test->data->init);
        test->test();
        call(test->data->fini);
        call(suite->data ? suite->data->fini : NULL);
        exit(assertion_failed);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return false;
    return test->data->signal ? WIFSIGNALED(status) && WTERMSIG(status) == test->data->signal
                              : WIFEXITED(status) && WEXITSTATUS(status) == test->data->exit_code;
}

int main(void)
{
    struct criterion_test_set *all = criterion_initialize();
    const char *filter = getenv("TESTBRIDGE_TEST_ONLY");
    bool fails_fast = getenv("TESTBRIDGE_TEST_RUNNER_FAIL_FAST");
    int count = 0, failures = 0;
    FOREACH_SET (struct criterion_suite_set *set, all->suites) {
        for (struct criterion_ordered_set_node *node = set->tests ? set->tests->first : NULL; node;
             node = node->next) {
            const struct criterion_test *test = (void *)(node + 1);
            if ((failures && fails_fast) || (filter && fnmatch(filter, test->data->identifier_, 0)))
                continue;
            bool passed = passes(&set->suite, test);
            printf("%-7s %s/%s\n", passed ? "ok" : "not ok", test->category, test->name);
            count++;
            failures += !passed;
        }
    }
    criterion_finalize(all);
    if (count == 0)
        fputs("no test ran\n", stderr);
    return count == 0 || failures > 0;
}
