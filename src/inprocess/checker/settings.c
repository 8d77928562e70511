#include "src/inprocess/checker/settings.h"

#include <pthread.h>
#include <stdlib.h>

#include "ref/setting.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"

#define TRACE_LIMIT (INT64_C(64) << 20)

static dc_checker_settings settings;

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

static bool copy(const char *name, char *out, size_t size)
{
    if (snprintf(out, size, "%s", variable(name)) < (int)size)
        return true;
    dc_say("%s is longer than %zu bytes, and is ignored", name, size - 1);
    *out = '\0';
    return false;
}

static bool is_on(const char *name)
{
    bool value = false;
    if (dc_setting_switch(variable(name), &value) != DC_OK)
        dc_say("%s='%s' is neither on nor off; using off", name, dc_shown(variable(name)).text);
    return value;
}

static dc_watch read_witness(void)
{
    const char *text = variable("DEVCHECK_WITNESS");
    dc_span word = dc_setting_trim(text);
    bool on = true;
    if (dc_setting_is(word, "sample"))
        return DC_WATCH_SAMPLES;
    if (!dc_setting_is(word, "all") && !dc_setting_is(word, "") &&
        dc_setting_switch(text, &on) != DC_OK)
        dc_say("DEVCHECK_WITNESS='%s' is not all, sample or off; using all", dc_shown(text).text);
    return on ? DC_WATCH_ALL : DC_WATCH_NOTHING;
}

static uint64_t read_trace_limit(void)
{
    const char *text = variable("DEVCHECK_TRACE_LIMIT");
    int64_t limit = TRACE_LIMIT;
    if (!is_on("DEVCHECK_TRACE"))
        return 0;
    if (!*settings.out) {
        dc_say("DEVCHECK_TRACE needs DEVCHECK_OUT; no trace is stored");
        return 0;
    }
    if (*text && dc_setting_integer(text, 1, INT64_MAX, &limit) != DC_OK)
        dc_say("DEVCHECK_TRACE_LIMIT='%s' is no number of bytes; using 64 MiB",
               dc_shown(text).text);
    return (uint64_t)limit;
}

static uint64_t read_break_on(void)
{
    char list[1024], *rest;
    uint64_t rules = 0;
    copy("DEVCHECK_BREAK_ON", list, sizeof list);
    for (char *id = strtok_r(list, ", \t\r\n", &rest); id; id = strtok_r(NULL, ", \t\r\n", &rest)) {
        dc_rule rule;
        if (dc_rule_find(id, &rule) == DC_OK && dc_rules[rule].group == DC_GROUP_CALLS)
            rules |= UINT64_C(1) << rule;
        else
            dc_say("DEVCHECK_BREAK_ON: '%s' is no rule about a call, and is ignored",
                   dc_shown(id).text);
    }
    return rules;
}

static void read_patterns(void)
{
    char *rest;
    if (!copy("DEVCHECK_FORBID_REGIONS", settings.pattern_text, sizeof settings.pattern_text))
        settings.has_lost_regions = true;
    for (char *line = strtok_r(settings.pattern_text, "\r\n", &rest); line;
         line = strtok_r(NULL, "\r\n", &rest)) {
        if (settings.pattern_count == DC_REGIONS_MAX) {
            dc_say("DEVCHECK_FORBID_REGIONS has more than %u regions; the rest are ignored",
                   DC_REGIONS_MAX);
            settings.has_lost_regions = true;
            return;
        }
        settings.patterns[settings.pattern_count++] = line;
    }
}

static void read_forbidden(void)
{
    static const char forbid[] = "DEVCHECK_FORBID_DEFAULT_INSTANCE";
    char *region = settings.forbidden_region;
    const size_t size = sizeof settings.forbidden_region;
    bool is_whole = copy("DEVCHECK_FORBID_REGION", region, size);
    if (dc_setting_switch(variable(forbid), &settings.forbid_default_instance) != DC_OK && !*region)
        is_whole &= copy(forbid, region, size);
    settings.has_lost_regions = !is_whole;
    read_patterns();
    /* A region that was lost must not turn into "everywhere". */
    if (*region || settings.pattern_count > 0 || settings.has_lost_regions)
        settings.forbid_default_instance = *region || settings.pattern_count > 0;
}

static void read_settings(void)
{
    copy("DEVCHECK_OUT", settings.out, sizeof settings.out);
    copy("DEVCHECK_JOB", settings.job, sizeof settings.job);
    settings.repair = is_on("DEVCHECK_REPAIR");
    settings.witness = read_witness();
    settings.trace_limit = read_trace_limit();
    settings.break_on = read_break_on();
    read_forbidden();
}

const dc_checker_settings *dc_checker_settings_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &settings;
}
