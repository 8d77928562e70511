#include "gpu_tests/driver/tally.h"

#include <stdarg.h>

#include "src/base/text/escape.h"

#define LINES_SHOWN 24

static unsigned passes, failures, not_run;

static void print_line(dc_style style, const char *outcome, const char *format, va_list arguments)
{
    char text[512];
    vsnprintf(text, sizeof text, format, arguments);
    printf("  %s%-8s%s%s\n", dc_styled(stdout, style), outcome, dc_styled(stdout, DC_PLAIN),
           dc_shown(text).text);
}

bool tally(bool passed, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(passed ? DC_GREEN : DC_RED, passed ? "ok" : "FAILED", format, arguments);
    va_end(arguments);
    ++*(passed ? &passes : &failures);
    return passed;
}

void tally_not_run(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(DC_YELLOW, "not run", format, arguments);
    va_end(arguments);
    not_run++;
}

void tally_explain(const child *ended)
{
    size_t count = json_array_size(ended->errors);
    size_t first = count > LINES_SHOWN ? count - LINES_SHOWN : 0;
    if (first > 0)
        printf("          | after %zu other lines:\n", first);
    for (size_t i = first; i < count; i++)
        printf("          | %s\n",
               dc_shown(json_string_value(json_array_get(ended->errors, i))).text);
    printf("          | exit status %d\n", ended->status);
}

dc_exit tally_conclude(void)
{
    if (passes + failures == 0) {
        puts("\ngpu_tests: no GPU, so nothing was tested");
        return DC_EXIT_UNCHECKED;
    }
    printf("\ngpu_tests: %u passed, %u failed, %u not run\n", passes, failures, not_run);
    return failures ? DC_EXIT_FOUND : DC_EXIT_CLEAN;
}
