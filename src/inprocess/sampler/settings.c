#include "src/inprocess/sampler/settings.h"

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "ref/setting.h"
#include "src/base/text/escape.h"
#include "src/inprocess/sampler/guest.h"
#include "src/inprocess/sampler/schedule.h"
#include "src/inprocess/tool/chain.h"

dc_sampler_phrase dc_settings_percent(const dc_sample_settings *settings)
{
    char local[64];
    snprintf(local, sizeof local, "%g", settings->percent);
    int whole = (int)strspn(local, "0123456789");
    const char *rest = strpbrk(local + whole, "0123456789e"); /* past the locale's own point */
    dc_sampler_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.*s%s%s", whole, local,
             rest && *rest != 'e' ? "." : "", rest ? rest : "");
    return phrase;
}

dc_sampler_phrase dc_settings_rate(const dc_sample_settings *settings)
{
    dc_sampler_phrase phrase;
    dc_sampler_phrase percent = dc_settings_percent(settings);
    if (settings->period)
        snprintf(phrase.text, sizeof phrase.text, "1 kernel in %u of each kind", settings->period);
    else if (settings->first_calls)
        snprintf(phrase.text, sizeof phrase.text,
                 "the first %u calls of each label and %.20s%% of the rest", settings->first_calls,
                 percent.text);
    else
        snprintf(phrase.text, sizeof phrase.text, "%.20s%% of kernels", percent.text);
    return phrase;
}

static const char *wanted_from(dc_sample_variable variable)
{
    switch (variable) {
    case DC_SAMPLE_PROB:
    case DC_SAMPLE_OLD_PROB:
        return "a percentage from 0 to 100";
    case DC_SAMPLE_SKIP:
    case DC_SAMPLE_SEED:
    case DC_SAMPLE_OLD_SEED:
        return "a whole number from 0 to 2147483647";
    case DC_SAMPLE_FIRST_CALLS:
        return "a whole number from 1 to 2147483647";
    case DC_SAMPLE_VERBOSE:
        return "0, 1 or 2";
    case DC_SAMPLE_GENERATOR:
        return "glibc or macos";
    default:
        return "on or off";
    }
}

static dc_sampler_phrase used_instead(const dc_sample_settings *settings,
                                      dc_sample_variable variable)
{
    dc_sampler_phrase phrase;
    switch (variable) {
    case DC_SAMPLE_SEED:
    case DC_SAMPLE_OLD_SEED:
        snprintf(phrase.text, sizeof phrase.text, "using the seed %u", settings->seed);
        return phrase;
    case DC_SAMPLE_GENERATOR:
        return (dc_sampler_phrase){"using glibc"};
    case DC_SAMPLE_VERBOSE:
        return (dc_sampler_phrase){"using 0"};
    case DC_SAMPLE_FENCES:
    case DC_SAMPLE_PER_LABEL:
    case DC_SAMPLE_SUMMARY:
        return (dc_sampler_phrase){"using off"};
    default:
        snprintf(phrase.text, sizeof phrase.text, "sampling %.140s",
                 dc_settings_rate(settings).text);
        return phrase;
    }
}

/* The ranks of a job start in the same instant, and in containers with the same process id. */
static uint32_t fresh_seed(void)
{
    uint64_t noise = 0;
    if (getrandom(&noise, sizeof noise, GRND_NONBLOCK) < 0)
        noise = dc_guest_now_ns() ^ (uint64_t)getpid() << 40;
    return dc_schedule_mix(noise);
}

void dc_settings_from_environment(dc_sample_settings *out)
{
    const char *texts[DC_SAMPLE_VARIABLES];
    for (int i = 0; i < DC_SAMPLE_VARIABLES; i++)
        texts[i] = getenv(dc_sample_names[i]);
    dc_sample_read(texts, out);
    if (!out->has_seed)
        out->seed = fresh_seed();
    for (dc_sample_variable i = 0; i < DC_SAMPLE_VARIABLES; i++)
        if (out->problems[i] != DC_OK)
            dc_say("%s='%s' is not %s; %s", dc_sample_names[i], dc_shown(texts[i]).text,
                   wanted_from(i), used_instead(out, i).text);
}

bool dc_settings_want_gpu_clock(void)
{
    const char *text = getenv("DEVCHECK_SAMPLER_CLOCK");
    dc_span name = dc_setting_trim(text ? text : "host");
    if (!dc_setting_is(name, "gpu") && !dc_setting_is(name, "host"))
        dc_say("DEVCHECK_SAMPLER_CLOCK='%s' is not gpu or host; using host", dc_shown(text).text);
    return dc_setting_is(name, "gpu");
}

static void trace_callback(const char *name, bool exported)
{
    dc_guest_trace("%-24s %s", name, exported ? "yes" : "no");
}

void dc_settings_trace(const dc_sample_settings *settings, const char *child)
{
    if (child) {
        dc_guest_trace("Next library to call: %s", dc_shown(child).text);
        dc_guest_trace("Loading child library of sampler..");
        dc_guest_trace("Function Status:");
        trace_callback("begin-parallel-for:", dc_next.begin_parallel_for);
        trace_callback("begin-parallel-scan:", dc_next.begin_parallel_scan);
        trace_callback("begin-parallel-reduce:", dc_next.begin_parallel_reduce);
        trace_callback("end-parallel-for:", dc_next.end_parallel_for);
        trace_callback("end-parallel-scan:", dc_next.end_parallel_scan);
        trace_callback("end-parallel-reduce:", dc_next.end_parallel_reduce);
    }
    dc_guest_trace("Seeding random number generator using seed %u for random sampling.",
                   settings->seed);
    if (settings->period)
        dc_guest_trace("Sampling rate set to: %u", settings->period - 1);
    else
        dc_guest_trace("Probability for the sampler set to: %s",
                       dc_settings_percent(settings).text);
}
