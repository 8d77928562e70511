#include "src/base/text/escape.h"
#include "src/base/wording/finding.h"
#include "src/command/cli/command.h"

typedef struct {
    const char *json_path;
    const char *rule;
} options;

static error_t parse(int key, char *value, struct argp_state *state)
{
    options *chosen = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &chosen->json_path;
    else if (key == ARGP_KEY_ARG && !chosen->rule)
        chosen->rule = value;
    else if (key == ARGP_KEY_ARG)
        dc_refuse("rules takes one rule; '%s' is one too many", dc_shown(value).text);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {.parser = parse,
                                   .args_doc = "[RULE]",
                                   .doc = "List the rules, or explain one and its remedy.\v"
                                          "Example:\n  devcheck rules fence-without-device",
                                   .children =
                                       (const struct argp_child[]){{.argp = &dc_json_option}, {0}}};

dc_exit dc_command_rules(int argc, char **argv)
{
    options chosen = {0};
    argp_parse(&parser, argc, argv, 0, NULL, &chosen);
    dc_rule first = chosen.rule ? dc_read_rule(chosen.rule) : 0;
    dc_rule end = chosen.rule ? first + 1 : DC_RULE_LIMIT;
    bool as_text = dc_text_stream(chosen.json_path) == stdout;

    json_t *list = json_array();
    for (const dc_rule_info *rule = &dc_rules[first]; rule < &dc_rules[end]; rule++) {
        const char *severity = dc_severity_names[rule->severity];
        json_array_append_new(list, json_pack("{s:s, s:s, s:s, s:s}", "rule", rule->id, "severity",
                                              severity, "fires_when", rule->fires_when, "remedy",
                                              rule->remedy));
        if (as_text && chosen.rule)
            printf("%s (%s)\n\n%s\n\nRemedy: %s\n", rule->id, severity, rule->fires_when,
                   rule->remedy);
        else if (as_text)
            printf("%-23s%-9s%s\n", rule->id, severity, rule->fires_when);
    }
    json_t *document = json_pack("{s:i, s:o}", "format", 1, "rules", list);
    bool saved = dc_json_save(document, chosen.json_path);
    json_decref(document);
    return saved ? DC_EXIT_CLEAN : DC_EXIT_USAGE;
}
