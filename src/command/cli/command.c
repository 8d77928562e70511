#include "src/command/cli/command.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "ref/setting.h"
#include "src/base/text/escape.h"
#include "src/base/text/suggest.h"

enum {
    JSON = 0x1000,
    STRICT,
    ALLOW,
    DENY,
    REQUIRE,
    KOKKOS
};

void dc_refuse(const char *format, ...)
{
    char message[2000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fflush(stdout);
    dc_say("%s", message);
    exit(DC_EXIT_USAGE);
}

int64_t dc_read_integer(const char *what, const char *text, int64_t min, int64_t max)
{
    int64_t value;
    if (dc_setting_integer(text, min, max, &value) != DC_OK)
        dc_refuse("%s must be a whole number from %" PRId64 " to %" PRId64 ", not '%s'", what, min,
                  max, dc_shown(text).text);
    return value;
}

size_t dc_read_choice(const char *what, const char *text, const char *const *choices, size_t count)
{
    char list[512] = "";
    for (size_t i = 0; i < count; i++) {
        if (!strcasecmp(text, choices[i]))
            return i;
        DC_APPEND_TO(list, "%s%s", i ? ", " : "", choices[i]);
    }
    dc_refuse("%s must be one of %s; not '%s'", what, list, dc_shown(text).text);
}

dc_rule dc_read_rule(const char *text)
{
    dc_rule rule;
    if (dc_rule_find(text, &rule) == DC_OK)
        return rule;
    dc_suggestion suggestion = {.typed = text};
    for (rule = 0; rule < DC_RULE_LIMIT; rule++)
        dc_suggest(&suggestion, dc_rules[rule].id);
    if (suggestion.best)
        dc_refuse("there is no rule '%s'; did you mean '%s'?", dc_shown(text).text,
                  suggestion.best);
    dc_refuse("there is no rule '%s'; `devcheck rules` lists them", dc_shown(text).text);
}

static bool holds_code(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    char start[4];
    bool has_start = fread(start, sizeof start, 1, file) == 1;
    fclose(file);
    return has_start && (!memcmp(start, "\177ELF", 4) || !memcmp(start, "#!", 2));
}

const char *dc_read_output_path(const char *option, const char *text)
{
    if (!text[0] || (text[0] == '-' && text[1]))
        dc_refuse("%s needs a path to write to, not '%s'", option, dc_shown(text).text);
    if (holds_code(text))
        dc_refuse("%s needs a path to write to, and would overwrite the program '%s'", option,
                  dc_shown(text).text);
    return text;
}

void dc_refuse_negative_operands(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (argv[i][0] == '-' && isdigit((unsigned char)argv[i][1]))
            dc_refuse("'%s' is negative, which no id or field is", dc_shown(argv[i]).text);
}

FILE *dc_text_stream(const char *json_path)
{
    return json_path && !strcmp(json_path, "-") ? stderr : stdout;
}

static error_t parse_json(int key, char *value, struct argp_state *state)
{
    if (key != JSON)
        return ARGP_ERR_UNKNOWN;
    *(const char **)state->input = dc_read_output_path("--json", value);
    return 0;
}

const struct argp dc_json_option = {
    .options =
        (const struct argp_option[]){
            {"json", JSON, "FILE", 0, "Write JSON to FILE; - is standard output", 0}, {0}},
    .parser = parse_json};

/* Returns whether the list has the word "witness", which is refused unless it `may_have` it. */
static bool mark_rules(const char *list, bool marks[DC_RULE_LIMIT], bool may_have)
{
    bool has_witness = false;
    do {
        char id[128];
        size_t length = strcspn(list, ", ");
        snprintf(id, sizeof id, "%.*s", (int)length, list);
        if (may_have && !strcmp(id, "witness"))
            has_witness = true;
        else
            marks[dc_read_rule(id)] = true;
        list += length + strspn(list + length, ", ");
    } while (*list);
    return has_witness;
}

static error_t parse_leniency(int key, char *value, struct argp_state *state)
{
    dc_leniency *leniency = state->input;
    if (key == STRICT)
        leniency->strict = true;
    else if (key == ALLOW)
        mark_rules(value, leniency->allowed, false);
    else if (key == DENY)
        mark_rules(value, leniency->denied, false);
    else if (key == REQUIRE)
        leniency->requires_witness |= mark_rules(value, leniency->required, true);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

const struct argp dc_leniency_options = {
    .options =
        (const struct argp_option[]){
            {"strict", STRICT, NULL, 0, "Fail on warnings too", 0},
            {"allow", ALLOW, "RULE", 0, "Let this rule's findings pass; may be repeated", 0},
            {"deny", DENY, "RULE", 0, "Make this warning or advice an error", 0},
            {"require", REQUIRE, "RULE", 0,
             "Exit 3 if this rule could not be checked; `witness` asks that all GPU work was "
             "seen",
             0},
            {0}},
    .parser = parse_leniency};

static dc_release read_release(const char *text)
{
    dc_release release;
    dc_status status = dc_release_parse(text, &release);
    if (status == DC_ERR_RANGE)
        dc_refuse("Kokkos '%s' is older than 2.9, the first release covered", dc_shown(text).text);
    if (status != DC_OK)
        dc_refuse("--kokkos takes a release such as 4.6.01 or 4.6, not '%s'", dc_shown(text).text);
    if (!release.known)
        dc_say("Kokkos %s is unknown; taking it to behave like %s", dc_shown(text).text,
               dc_release_spell(release.series->last).text);
    return release;
}

static error_t parse_release(int key, char *value, struct argp_state *state)
{
    if (key != ARGP_KEY_INIT && key != KOKKOS)
        return ARGP_ERR_UNKNOWN;
    *(dc_release *)state->input = key == KOKKOS ? read_release(value) : dc_release_newest();
    return 0;
}

const struct argp dc_release_option = {
    .options = (const struct argp_option[]){{"kokkos", KOKKOS, "RELEASE", 0,
                                             "Such as 4.6.01 or 4.6; the default is the newest", 0},
                                            {0}},
    .parser = parse_release};
