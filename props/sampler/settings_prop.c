#include <string.h>

#include "props/sampler/model.h"
#include "ref/sample.h"
#include "src/conform/cases/case.h"

static dc_sample_settings with_only(dc_sample_variable variable, const char *text)
{
    const char *texts[DC_SAMPLE_VARIABLES] = {0};
    texts[variable] = text;
    if (variable == DC_SAMPLE_FIRST_CALLS)
        texts[DC_SAMPLE_PER_LABEL] = "on";
    dc_sample_settings settings;
    dc_sample_read(texts, &settings);
    return settings;
}

static void check_probability(dc_case *c, dc_sample_variable variable, const char *text)
{
    dc_sample_settings got = with_only(variable, text);
    double number;
    bool readable = model_percent(text, &number);
    double expected = !readable ? 10 : number < 0 ? 0 : number > 100 ? 100 : number;
    /* A short plain number must be the very double that kokkos-tools would use. */
    double slack = strlen(text) <= 15 && !strpbrk(text, "eE") ? 0 : expected * 1e-12;
    dc_cover(c, "a fraction", readable && expected > 0 && expected < 1);
    DC_CHECK(c, got.period == 0 && got.percent >= 0 && got.percent <= 100);
    DC_CHECK(c, got.percent >= expected - slack && got.percent <= expected + slack);
    DC_CHECK(c, (got.problems[variable] == DC_ERR_SYNTAX) == !readable);
    bool may_round_across_100 = slack && number > 99.999 && number < 100.001;
    if (readable && !may_round_across_100)
        DC_CHECK(c, (got.problems[variable] == DC_OK) == (expected == number));
}

static void check_integers(dc_case *c, const char *text)
{
    long long number;
    bool fits = model_integer(text, &number) && number <= 2147483647;
    dc_cover(c, "a whole number", fits && number > 0);

    dc_sample_settings got = with_only(DC_SAMPLE_SKIP, text);
    DC_CHECK(c, (got.problems[DC_SAMPLE_SKIP] == DC_OK) == (fits && number >= 0));
    DC_CHECK(c, got.period == (fits && number >= 0 ? number + 1 : 0));
    DC_CHECK(c, got.percent == (got.period ? 100.0 / got.period : 10));

    got = with_only(DC_SAMPLE_FIRST_CALLS, text);
    DC_CHECK(c, (got.problems[DC_SAMPLE_FIRST_CALLS] == DC_OK) == (fits && number > 0));
    DC_CHECK(c, got.first_calls == (fits && number > 0 ? number : 10));

    for (dc_sample_variable seed = DC_SAMPLE_SEED; seed <= DC_SAMPLE_OLD_SEED; seed++) {
        got = with_only(seed, text);
        DC_CHECK(c, (got.problems[seed] == DC_OK) == fits);
        DC_CHECK(c, got.has_seed == (fits && number >= 0));
        DC_CHECK(c, got.seed == (got.has_seed ? number : 0));
    }
}

static void check_words(dc_case *c, const char *text)
{
    bool on, readable = model_switch(text, &on);
    dc_sample_settings got = with_only(DC_SAMPLE_FENCES, text);
    DC_CHECK(c, got.fences == on && got.fences_chosen == readable);
    DC_CHECK(c, (got.problems[DC_SAMPLE_FENCES] == DC_OK) == readable);
    DC_CHECK(c, with_only(DC_SAMPLE_SUMMARY, text).summary == on);
    DC_CHECK(c, with_only(DC_SAMPLE_PER_LABEL, text).first_calls == (on ? 10 : 0));

    long long level;
    bool high = model_integer(text, &level) && level >= 2 && level <= 2147483647;
    got = with_only(DC_SAMPLE_VERBOSE, text);
    DC_CHECK(c, got.verbosity == (high ? 2u : on));
    DC_CHECK(c, (got.problems[DC_SAMPLE_VERBOSE] == DC_OK) == readable);

    got = with_only(DC_SAMPLE_GENERATOR, text);
    DC_CHECK(c, (got.libc == DC_SAMPLE_MACOS) == model_is_word(text, "macos"));
    DC_CHECK(c, (got.problems[DC_SAMPLE_GENERATOR] == DC_OK) ==
                    (model_is_word(text, "macos") || model_is_word(text, "glibc")));
}

/* Any text, as the value of each variable in turn. */
DC_PROPERTY(sample_settings, 3000)
{
    const char *text = dc_draw_rest(c, "value", NULL);
    check_probability(c, DC_SAMPLE_PROB, text);
    check_probability(c, DC_SAMPLE_OLD_PROB, text);
    check_integers(c, text);
    check_words(c, text);
}
