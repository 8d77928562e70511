#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/command/run/injection.h"
#include "src/command/run/simulate.h"

#define CHECKER "/opt/lib/libdevcheck.so"

static const dc_injection_variable single = {
    .name = "V", .moved_to = "NEXT", .refused_by = {"ncu"}};
static const dc_injection_variable quoted = {
    .name = "V", .separator = ' ', .has_quotes = true, .is_last = true};
static const dc_injection_variable colons = {.name = "V", .separator = ':'};

static const char *set(const dc_injection_variable *variable, const char *before,
                       const char *checker, char *word)
{
    unsetenv("NEXT");
    unsetenv("V");
    if (before)
        setenv("V", before, 1);
    dc_injection_set(variable, checker, (char *[]){"env", word, NULL});
    return getenv("V") ? getenv("V") : "unset";
}

Test(injection, a_users_single_value_moves_aside_or_stays)
{
    cr_assert_str_eq(set(&single, "their tool.so", CHECKER, NULL), CHECKER);
    cr_assert_str_eq(getenv("NEXT"), "their tool.so");
    cr_assert(!strcmp(set(&single, "", CHECKER, NULL), CHECKER) && !getenv("NEXT"));
    cr_assert(!strcmp(set(&single, "/old/libdevcheck.so", CHECKER, NULL), CHECKER) &&
              !getenv("NEXT"));
    const dc_injection_variable fixed = {.name = "V", .value = "1"};
    cr_assert_str_eq(set(&fixed, NULL, CHECKER, NULL), "1");
    cr_assert_str_eq(set(&fixed, "0", CHECKER, NULL), "0");
}

Test(injection, a_list_keeps_the_users_entries_and_names_one_checker)
{
    cr_assert_str_eq(set(&colons, NULL, CHECKER, NULL), CHECKER);
    cr_assert_str_eq(set(&colons, "a.so:/old/libdevcheck.so::b", CHECKER, NULL), CHECKER ":a.so:b");
    cr_assert_str_eq(set(&colons, "a.so", "/a:b/libdevcheck.so", NULL), "a.so");
    cr_assert_str_eq(set(&quoted, "\"a b.so\"  \"/x y/libdevcheck.so\" c\\ d", CHECKER, NULL),
                     "\"a b.so\" c\\ d " CHECKER);
    cr_assert_str_eq(set(&quoted, NULL, "/my \"x\\/libdevcheck.so", NULL),
                     "\"/my \\\"x\\\\/libdevcheck.so\"");
}

Test(injection, a_program_that_refuses_the_variable_runs_without_it)
{
    char *refusing[] = {"ncu", "/opt/nvidia/ncu", "cd x; ncu ./app"};
    char *others[] = {"ncurses", "--x-ncu", "./ncu.out", "ncu/app", "./app # no ncu"};
    for (size_t i = 0; i < sizeof refusing / sizeof *refusing; i++)
        cr_assert_str_eq(set(&single, NULL, CHECKER, refusing[i]), "unset", "%s", refusing[i]);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        cr_assert_str_eq(set(&single, NULL, CHECKER, others[i]), CHECKER, "%s", others[i]);

    char path[4096];
    snprintf(path, sizeof path, "%s/job", getenv("TEST_TMPDIR"));
    FILE *script = fopen(path, "w");
    cr_assert(script && fputs("#!/bin/sh\nexec ncu \"$@\"\n", script) >= 0 && fclose(script) == 0);
    cr_assert_str_eq(set(&single, NULL, CHECKER, path), "unset");
}

Test(injection, the_simulated_node_binds_at_once_only_where_lazy_binding_breaks)
{
    cr_assert(dc_simulate_must_bind_now("aarch64", "2.28"));
    cr_assert(dc_simulate_must_bind_now("aarch64", "2.34"));
    cr_assert(!dc_simulate_must_bind_now("aarch64", "2.35"));
    cr_assert(!dc_simulate_must_bind_now("aarch64", "2.100"));
    cr_assert(!dc_simulate_must_bind_now("x86_64", "2.31"));
}
