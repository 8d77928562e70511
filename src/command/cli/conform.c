#include <string.h>

#include "src/base/text/escape.h"
#include "src/command/cli/command.h"
#include "src/command/conform/conform.h"
#include "src/command/conform/junit.h"

enum {
    ENV = 256,
    ARGS,
    SEED,
    SECONDS,
    TIMEOUT,
    REPLAY,
    OUT,
    JUNIT
};

typedef struct {
    dc_conform_request request;
    dc_leniency leniency;
    const char *json_path, *junit_path;
} options;

static void add_setting(dc_subject *subject, const char *setting)
{
    if (setting[0] == '=' || !strchr(setting, '='))
        dc_refuse("--env takes NAME=VALUE, not '%s'", dc_shown(setting).text);
    if (!strncmp(setting, "KOKKOS_TOOLS_LIBS=", 18) ||
        !strncmp(setting, "KOKKOS_PROFILE_LIBRARY=", 23))
        dc_refuse("conform makes the list of tools itself, so --env cannot set it");
    if (subject->setting_count == DC_SETTINGS_MAX)
        dc_refuse("--env can be given at most %d times", DC_SETTINGS_MAX);
    subject->settings[subject->setting_count++] = setting;
}

static error_t parse(int key, char *value, struct argp_state *state)
{
    options *chosen = state->input;
    dc_conform_request *request = &chosen->request;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = state->child_inputs[1] = &request->release;
        state->child_inputs[2] = &chosen->leniency;
        state->child_inputs[3] = &chosen->json_path;
    } else if (key == ENV)
        add_setting(&request->subject, value);
    else if (key == ARGS)
        request->subject.arguments = value;
    else if (key == SEED)
        request->seed = (uint64_t)dc_read_integer("--seed", value, 0, UINT32_MAX);
    else if (key == SECONDS)
        request->seconds = (uint32_t)dc_read_integer("--seconds", value, 1, 1000000);
    else if (key == TIMEOUT)
        request->timeout = (uint32_t)dc_read_integer("--timeout", value, 1, 3600);
    else if (key == REPLAY)
        request->replay_path = value;
    else if (key == OUT)
        request->out_directory = dc_read_output_path("--out", value);
    else if (key == JUNIT)
        chosen->junit_path = dc_read_output_path("--junit", value);
    else if (key == ARGP_KEY_ARG && !request->tool)
        request->tool = value;
    else if (key == ARGP_KEY_ARG)
        dc_refuse("conform takes one tool; '%s' is one too many", dc_shown(value).text);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

/* Undoes the preset of --kokkos, so that it shows whether a release was asked for. */
static error_t forget_release(int key, char *value, struct argp_state *state)
{
    (void)value;
    if (key != ARGP_KEY_INIT)
        return ARGP_ERR_UNKNOWN;
    *(dc_release *)state->input = (dc_release){0};
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"env", ENV, "NAME=VALUE", 0, "Set a variable for the tool; may be repeated", 0},
            {"args", ARGS, "WORDS", 0, "Give the tool these, as --kokkos-tools-args would", 0},
            {"seed", SEED, "N", 0, "Draw other programs; the default is 0", 0},
            {"seconds", SECONDS, "N", 0, "Draw programs for N seconds, instead of 100 of them", 0},
            {"timeout", TIMEOUT, "N", 0, "A callback hangs after N seconds busy or asleep (3)", 0},
            {"replay", REPLAY, "FILE", 0, "Play only the scenario that a finding saved", 0},
            {"out", OUT, "DIR", 0, "Save replay files and reproducers here (devcheck-conform)", 0},
            {"junit", JUNIT, "FILE", 0, "Write JUnit XML to FILE", 0},
            {0}},
    .parser = parse,
    .args_doc = "TOOL.so",
    .doc =
        "Play Kokkos against a tool library, and shrink what fails to a few calls. It needs no "
        "Kokkos, GPU or MPI. Without --kokkos, older releases are played too. The tool runs with "
        "your rights: this is no sandbox.\v"
        "Example:\n  devcheck conform ./libkp_timer.so --env TIMER_JSON=1 --allow tool-leak",
    .children =
        (const struct argp_child[]){{.argp = &dc_release_option},
                                    {.argp = &(const struct argp){.parser = forget_release}},
                                    {.argp = &dc_leniency_options},
                                    {.argp = &dc_json_option},
                                    {0}}};

static void print_report(const dc_verdict *verdict, FILE *stream)
{
    const json_t *document = verdict->document, *entry;
    size_t i;
    json_array_foreach (json_object_get(document, "abandoned"), i, entry)
        if (!strcmp(dc_text_at(entry, "limit"), "start-up"))
            fprintf(stream, "note: the tool refused to start in a scenario (%s)\n",
                    dc_text_at(entry, "topic"));
        else
            fprintf(stream, "note: a scenario (%s) was given up at the limit on %s\n",
                    dc_text_at(entry, "topic"), dc_text_at(entry, "limit"));
    json_int_t scenarios = json_integer_value(json_object_get(document, "scenarios"));
    fprintf(stream,
            "played %" JSON_INTEGER_FORMAT " scenario%s, %" JSON_INTEGER_FORMAT " calls\n\n",
            scenarios, scenarios == 1 ? "" : "s",
            json_integer_value(json_object_get(document, "events")));
    dc_verdict_print(verdict, stream);
}

dc_exit dc_command_conform(int argc, char **argv)
{
    options chosen = {.request = {.timeout = 3, .out_directory = "devcheck-conform"}};
    dc_conform_request *request = &chosen.request;
    argp_parse(&parser, argc, argv, 0, NULL, &chosen);
    if (!request->tool)
        dc_refuse("conform needs a tool library, as in `devcheck conform ./libtool.so`");
    if (request->replay_path && (request->release.series || request->seconds))
        dc_refuse("a replay file fixes the scenario, so --kokkos and --seconds do not go with it");
    request->older_releases_too = !request->release.series;
    if (request->older_releases_too)
        request->release = dc_release_newest();

    dc_verdict verdict = dc_verdict_new(&chosen.leniency);
    dc_exit status = dc_conform(request, &verdict);
    if (status != DC_EXIT_USAGE) {
        bool saved = dc_json_save(verdict.document, chosen.json_path);
        if (!dc_junit_save(&verdict, chosen.junit_path) || !saved)
            status = DC_EXIT_USAGE;
        print_report(&verdict, dc_text_stream(chosen.json_path) == stderr
                                   ? stderr
                                   : dc_text_stream(chosen.junit_path));
    }
    dc_verdict_free(&verdict);
    return status;
}
