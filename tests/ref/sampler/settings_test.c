#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "ref/sample.h"

/* READ([DC_SAMPLE_PROB] = "1", ...) */
#define READ(...) read_texts((const char *[DC_SAMPLE_VARIABLES]){__VA_ARGS__})

static dc_sample_settings read_texts(const char *const *texts)
{
    dc_sample_settings settings;
    memset(&settings, 0xFF, sizeof settings);
    dc_sample_read(texts, &settings);
    return settings;
}

Test(sample_settings, nothing_set_means_ten_percent_and_no_extra)
{
    dc_sample_settings got = READ(NULL);
    cr_expect(got.percent == 10 && !got.period && !got.first_calls && got.libc == DC_SAMPLE_GLIBC);
    cr_expect(!got.has_seed && !got.fences && !got.fences_chosen && !got.summary && !got.verbosity);
    for (int i = 0; i < DC_SAMPLE_VARIABLES; i++)
        cr_expect_eq(got.problems[i], DC_OK);
}

Test(sample_settings, a_usable_probability_beats_skip_and_an_unusable_one_does_not)
{
    cr_expect_eq(READ([DC_SAMPLE_PROB] = "1.2", [DC_SAMPLE_SKIP] = "20").period, 0);
    cr_expect_eq(READ([DC_SAMPLE_OLD_PROB] = "0", [DC_SAMPLE_SKIP] = "20").period, 0);
    cr_expect_eq(READ([DC_SAMPLE_PROB] = "150", [DC_SAMPLE_SKIP] = "20").period, 0);
    cr_expect_eq(READ([DC_SAMPLE_PROB] = "abc", [DC_SAMPLE_SKIP] = "20").period, 21);
    cr_expect_eq(READ([DC_SAMPLE_PROB] = "", [DC_SAMPLE_SKIP] = "20").period, 21);
    cr_expect_neq(READ([DC_SAMPLE_PROB] = "1", [DC_SAMPLE_SKIP] = "x").problems[DC_SAMPLE_SKIP],
                  DC_OK);
}

Test(sample_settings, the_newer_spelling_wins_if_it_is_usable)
{
    cr_expect_eq(READ([DC_SAMPLE_PROB] = "1", [DC_SAMPLE_OLD_PROB] = "2").percent, 1);
    cr_expect_eq(READ([DC_SAMPLE_PROB] = "x", [DC_SAMPLE_OLD_PROB] = "2").percent, 2);
    cr_expect_eq(READ([DC_SAMPLE_SEED] = "1", [DC_SAMPLE_OLD_SEED] = "2").seed, 1);
    cr_expect_eq(READ([DC_SAMPLE_SEED] = "x", [DC_SAMPLE_OLD_SEED] = "2").seed, 2);
    cr_expect_not(READ([DC_SAMPLE_SEED] = "-1", [DC_SAMPLE_OLD_SEED] = "2").has_seed);
}

Test(sample_settings, probabilities_as_people_type_them)
{
    static const struct {
        const char *text;
        double percent;
        dc_status problem;
    } rows[] = {
        {"50%", 50, DC_OK},
        {" 50 % \r", 50, DC_OK},
        {"1,5", 1.5, DC_OK},
        {"+.5", 0.5, DC_OK},
        {"5.", 5, DC_OK},
        {"1e-3", 0.001, DC_OK},
        {"0.25E+2", 25, DC_OK},
        {"5e1", 50, DC_OK},
        {"1e2", 100, DC_OK},
        {"51.6", 51.6, DC_OK},
        {"98.76", 98.76, DC_OK},
        {"0x10", 16, DC_OK},
        {"0x0", 0, DC_OK},
        {"0x64", 100, DC_OK},
        {"100.0", 100, DC_OK},
        {"-0.0", 0, DC_OK},
        {"0e300", 0, DC_OK},
        {"0e-300", 0, DC_OK},
        {"100.01", 100, DC_ERR_RANGE},
        {"-0.01", 0, DC_ERR_RANGE},
        {"-1", 0, DC_ERR_RANGE},
        {"0x65", 10, DC_ERR_SYNTAX},
        {"-0x1", 10, DC_ERR_SYNTAX},
        {"0e301", 10, DC_ERR_SYNTAX},
        {"1e-301", 10, DC_ERR_SYNTAX},
        {"nan", 10, DC_ERR_SYNTAX},
        {"", 10, DC_ERR_SYNTAX},
        {".", 10, DC_ERR_SYNTAX},
        {"1e", 10, DC_ERR_SYNTAX},
        {"+-1", 10, DC_ERR_SYNTAX},
        {"5%%", 10, DC_ERR_SYNTAX},
        {"1,000.5", 10, DC_ERR_SYNTAX},
        {"1/2", 10, DC_ERR_SYNTAX},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_sample_settings got = READ([DC_SAMPLE_PROB] = rows[i].text);
        cr_expect(got.percent == rows[i].percent && got.problems[DC_SAMPLE_PROB] == rows[i].problem,
                  "'%s' gave %g, problem %d", rows[i].text, got.percent,
                  got.problems[DC_SAMPLE_PROB]);
    }
}

/* kokkos-tools dies on the first two, and misreads the others without a word. */
Test(sample_settings, an_unusable_skip_is_refused)
{
    static const char *const texts[] = {"-1", "4294967295", "-5",    "abc",
                                        "",   "1e3",        "1,000", "2147483648"};
    for (size_t i = 0; i < DC_COUNT(texts); i++) {
        dc_sample_settings got = READ([DC_SAMPLE_SKIP] = texts[i]);
        cr_expect(got.problems[DC_SAMPLE_SKIP] && !got.period && got.percent == 10, "'%s'",
                  texts[i]);
    }
    cr_expect_eq(READ([DC_SAMPLE_SKIP] = "0").period, 1);
    cr_expect_eq(READ([DC_SAMPLE_SKIP] = "2147483647").period, 2147483648u);
}

Test(sample_settings, limits_of_the_other_numbers)
{
    cr_expect(READ([DC_SAMPLE_SEED] = "0").has_seed);
    cr_expect_eq(READ([DC_SAMPLE_SEED] = "2147483647").seed, 2147483647);
    cr_expect_eq(READ([DC_SAMPLE_SEED] = "2147483648").problems[DC_SAMPLE_SEED], DC_ERR_RANGE);
    cr_expect_eq(READ([DC_SAMPLE_PER_LABEL] = "1", [DC_SAMPLE_FIRST_CALLS] = "0").first_calls, 10);
    cr_expect_eq(READ([DC_SAMPLE_PER_LABEL] = "1", [DC_SAMPLE_FIRST_CALLS] = "1").first_calls, 1);
    cr_expect_eq(READ([DC_SAMPLE_FIRST_CALLS] = "5").first_calls, 0);
    static const char *const levels[] = {"0", "1", "2"};
    for (uint32_t i = 0; i < DC_COUNT(levels); i++)
        cr_expect_eq(READ([DC_SAMPLE_VERBOSE] = levels[i]).verbosity, i);
}

Test(sample_settings, every_variable_has_its_public_name)
{
    char all[512] = "";
    for (int i = 0; i < DC_SAMPLE_VARIABLES; i++)
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s ", dc_sample_names[i]);
    cr_expect_str_eq(all, "KOKKOS_TOOLS_SAMPLER_PROB KOKKOS_TOOLS_SAMPLER_PROBABILITY "
                          "KOKKOS_TOOLS_SAMPLER_SKIP KOKKOS_TOOLS_RANDOM_SEED KOKKOS_TOOLS_SEED "
                          "KOKKOS_TOOLS_GLOBALFENCES KOKKOS_TOOLS_SAMPLER_VERBOSE "
                          "DEVCHECK_SAMPLER_GENERATOR DEVCHECK_SAMPLER_PER_LABEL "
                          "DEVCHECK_SAMPLER_FIRST_CALLS DEVCHECK_SAMPLER_SUMMARY ");
}
