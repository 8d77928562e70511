/* Follows common/kokkos-sampler/kp_sampler_skip.cpp of kokkos-tools: its period as at commit
 * 758d979, and its probability as in the later 81d3f3a. */
#include "ref/sample.h"

#include <string.h>

#include "ref/setting.h"

enum {
    WORDS = DC_SAMPLE_GENERATOR_WORDS,
    SHORT_LAG = 3
};

static uint32_t park_miller(uint32_t x)
{
    return (uint32_t)(x * UINT64_C(16807) % DC_SAMPLE_MAX);
}

/* glibc's __srandom_r() and __random_r() of type 3 (stdlib/random_r.c, 2.36), and do_rand() in the
 * stdlib/FreeBSD/rand.c of Apple's Libc. */
void dc_sample_seed(dc_sample_libc libc, uint32_t seed, dc_sample_generator *out)
{
    *out = (dc_sample_generator){.libc = libc, .words = {seed}};
    if (libc == DC_SAMPLE_MACOS)
        return;
    uint32_t word = seed ? seed : 1;
    for (uint32_t i = WORDS - SHORT_LAG; i < 2 * WORDS - SHORT_LAG; i++) {
        out->words[i % WORDS] = word;
        word = park_miller(word);
    }
    for (int i = 0; i < 10 * WORDS; i++)
        dc_sample_draw(out);
}

uint32_t dc_sample_draw(dc_sample_generator *generator)
{
    uint32_t *word = &generator->words[generator->oldest];
    if (generator->libc == DC_SAMPLE_MACOS) {
        *word = park_miller(*word ? *word : 123459876); /* BSD's way out of endless zeros */
        return *word;
    }
    *word += generator->words[(generator->oldest + WORDS - SHORT_LAG) % WORDS];
    generator->oldest = (generator->oldest + 1) % WORDS;
    return *word / 2;
}

/* kokkos-tools tests `draw / MAX < percent / 100` in doubles, and so drops a draw of MAX even at
 * 100%. Everywhere else, this is the first draw that fails that test. */
uint32_t dc_sample_threshold(double percent)
{
    if (percent == 100)
        return DC_SAMPLE_MAX + 1;
    uint32_t draw = (uint32_t)(percent / 100 * DC_SAMPLE_MAX);
    return draw + ((double)draw / DC_SAMPLE_MAX < percent / 100);
}

static bool take(const char **text, const char *one_of)
{
    bool found = **text && strchr(one_of, **text);
    *text += found;
    return found;
}

static bool take_minus(const char **text)
{
    return !take(text, "+") && take(text, "-");
}

/* Appends digits to `value`, and returns how many there were. */
static double take_digits(const char **text, double *value)
{
    const char *start = *text;
    while (take(text, "0123456789"))
        *value = *value * 10 + ((*text)[-1] - '0');
    return (double)(*text - start);
}

/* One rounding only, so a percentage of up to 15 digits and 22 places is the double of strtod(). */
static dc_status scale(double digits, double exponent, double *out)
{
    if (exponent < -300 || exponent > 300)
        return DC_ERR_SYNTAX;
    double divisor = 1;
    for (int i = 0; i < exponent; i++)
        digits *= 10;
    for (int i = 0; i > exponent; i--)
        divisor *= 10;
    *out = digits / divisor;
    return DC_OK;
}

dc_status dc_sample_percent(const char *text, double *out)
{
    int64_t whole;
    if (dc_setting_integer(text, 0, 100, &whole) == DC_OK) { /* hexadecimal too, as atof() */
        *out = (double)whole;
        return DC_OK;
    }
    text = dc_setting_trim(text).start;
    bool negative = take_minus(&text);
    double digits = 0, exponent = 0;
    double before_point = take_digits(&text, &digits);
    double places = take(&text, ".,") ? take_digits(&text, &digits) : 0;
    if (before_point + places == 0)
        return DC_ERR_SYNTAX;
    if (take(&text, "eE")) {
        bool small = take_minus(&text);
        if (take_digits(&text, &exponent) == 0)
            return DC_ERR_SYNTAX;
        exponent = small ? -exponent : exponent;
    }
    dc_span rest = dc_setting_trim(text);
    if (rest.length && !dc_setting_is(rest, "%"))
        return DC_ERR_SYNTAX;
    return scale(negative ? 0 - digits : digits, exponent - places, out);
}

const char *const dc_sample_names[DC_SAMPLE_VARIABLES] = {
    [DC_SAMPLE_PROB] = "KOKKOS_TOOLS_SAMPLER_PROB",
    [DC_SAMPLE_OLD_PROB] = "KOKKOS_TOOLS_SAMPLER_PROBABILITY",
    [DC_SAMPLE_SKIP] = "KOKKOS_TOOLS_SAMPLER_SKIP",
    [DC_SAMPLE_SEED] = "KOKKOS_TOOLS_RANDOM_SEED",
    [DC_SAMPLE_OLD_SEED] = "KOKKOS_TOOLS_SEED",
    [DC_SAMPLE_FENCES] = "KOKKOS_TOOLS_GLOBALFENCES",
    [DC_SAMPLE_VERBOSE] = "KOKKOS_TOOLS_SAMPLER_VERBOSE",
    [DC_SAMPLE_GENERATOR] = "DEVCHECK_SAMPLER_GENERATOR",
    [DC_SAMPLE_PER_LABEL] = "DEVCHECK_SAMPLER_PER_LABEL",
    [DC_SAMPLE_FIRST_CALLS] = "DEVCHECK_SAMPLER_FIRST_CALLS",
    [DC_SAMPLE_SUMMARY] = "DEVCHECK_SAMPLER_SUMMARY",
};

/* Each read_* says whether a variable gave a value, and notes why not if it is set. */
typedef struct {
    const char *const *texts;
    dc_status *problems;
} reader;

static bool note(reader in, dc_sample_variable variable, dc_status status)
{
    in.problems[variable] = status;
    return status == DC_OK;
}

static bool read_switch(reader in, dc_sample_variable variable, bool *out)
{
    return in.texts[variable] && note(in, variable, dc_setting_switch(in.texts[variable], out));
}

static bool read_integer(reader in, dc_sample_variable variable, int64_t min, int64_t *out)
{
    return in.texts[variable] &&
           note(in, variable, dc_setting_integer(in.texts[variable], min, DC_SAMPLE_MAX, out));
}

static bool read_percent(reader in, dc_sample_variable variable, double *out)
{
    if (!in.texts[variable] || !note(in, variable, dc_sample_percent(in.texts[variable], out)))
        return false;
    if (*out < 0) {
        *out = 0;
        note(in, variable, DC_ERR_RANGE);
    } else if (*out > 100) {
        *out = 100;
        note(in, variable, DC_ERR_RANGE);
    }
    return true;
}

/* kokkosp_init_library(): a probability wins over a skip, and with neither it is 10%. */
static void read_rate(reader in, dc_sample_settings *out)
{
    bool per_label = false;
    int64_t skip, first_calls = 10;
    read_switch(in, DC_SAMPLE_PER_LABEL, &per_label);
    read_integer(in, DC_SAMPLE_FIRST_CALLS, 1, &first_calls);
    out->first_calls = per_label ? (uint32_t)first_calls : 0;

    out->percent = 10;
    bool by_chance = read_percent(in, DC_SAMPLE_OLD_PROB, &out->percent);
    by_chance |= read_percent(in, DC_SAMPLE_PROB, &out->percent);
    if (read_integer(in, DC_SAMPLE_SKIP, 0, &skip) && !by_chance) {
        out->percent = 100 / (double)(skip + 1);
        /* Any period can fall in step with a loop, so the per-label mode keeps only the rate. */
        out->period = per_label ? 0 : (uint32_t)(skip + 1);
    }
}

static void read_sequence(reader in, dc_sample_settings *out)
{
    int64_t seed = -1; /* a negative seed asks for a fresh one */
    read_integer(in, DC_SAMPLE_OLD_SEED, -INT64_MAX, &seed);
    read_integer(in, DC_SAMPLE_SEED, -INT64_MAX, &seed);
    out->has_seed = seed >= 0;
    out->seed = out->has_seed ? (uint32_t)seed : 0;

    if (!in.texts[DC_SAMPLE_GENERATOR])
        return;
    dc_span name = dc_setting_trim(in.texts[DC_SAMPLE_GENERATOR]);
    if (dc_setting_is(name, "macos"))
        out->libc = DC_SAMPLE_MACOS;
    else if (!dc_setting_is(name, "glibc"))
        note(in, DC_SAMPLE_GENERATOR, DC_ERR_UNKNOWN);
}

static uint32_t read_verbosity(reader in)
{
    int64_t level;
    bool on;
    if (read_integer(in, DC_SAMPLE_VERBOSE, 2, &level))
        return 2;
    return read_switch(in, DC_SAMPLE_VERBOSE, &on) && on;
}

void dc_sample_read(const char *const texts[DC_SAMPLE_VARIABLES], dc_sample_settings *out)
{
    *out = (dc_sample_settings){.libc = DC_SAMPLE_GLIBC};
    reader in = {texts, out->problems};
    read_rate(in, out);
    read_sequence(in, out);
    out->verbosity = read_verbosity(in);
    out->fences_chosen = read_switch(in, DC_SAMPLE_FENCES, &out->fences);
    read_switch(in, DC_SAMPLE_SUMMARY, &out->summary);
}

void dc_sample_start(const dc_sample_settings *settings, dc_sampler *out)
{
    *out = (dc_sampler){.period = settings->period,
                        .threshold = dc_sample_threshold(settings->percent),
                        .first_calls = settings->first_calls};
    dc_sample_seed(settings->libc, settings->seed, &out->generator);
}

/* kokkosp_begin_parallel_for() and its two likes: a count for each kind, and one draw a kernel.
 * The first calls are this project's own. */
bool dc_sample_next(dc_sampler *sampler, dc_call kind, uint64_t earlier_calls)
{
    bool due = sampler->period ? ++sampler->calls[kind] % sampler->period == 0
                               : dc_sample_draw(&sampler->generator) < sampler->threshold;
    return due || earlier_calls < sampler->first_calls;
}
