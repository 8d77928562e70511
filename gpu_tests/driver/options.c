#include "gpu_tests/driver/options.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/text/escape.h"
#include "src/command/cli/command.h"
#include "src/inprocess/runtime/virtual.h"

#define A_YEAR 31536000 /* seconds */

/* An option that chooses the task has its value, counted from TASK. */
enum {
    TASK = 0x100,
    VIRTUAL_GPUS = 0x200,
    SIMULATE,
    KOKKOS,
    SCENARIOS,
    ALLOW,
    PLANT,
    OPERATION,
    KNOWN,
    KOKKOS_SOURCE,
    OUT,
    STORED,
    JSON,
    SEED,
    LAST_OPTION = SEED
};

static const struct argp_option listed[] = {
    {NULL, 0, NULL, 0, "The node:", 1},
    {"virtual-gpus", VIRTUAL_GPUS, "N", 0, "Show N CUDA devices over the real ones", 0},
    {"simulate", SIMULATE, "cuda:N|hip:N", 0, "Use the simulated node, with no GPU", 0},
    {"kokkos", KOKKOS, "PROGRAM", 0, "scenario_kokkos or tour_kokkos, if built elsewhere", 0},
    {NULL, 0, NULL, 0, "The scenarios:", 2},
    {"scenarios", SCENARIOS, "DIR", 0, "Where scenario_cuda or scenario_hip was built", 0},
    {"allow", ALLOW, "RULE", 0, "Pass a Kokkos that breaks this rule; may be repeated", 0},
    {"plant", PLANT, "RULE", 0, "Break this rule on purpose, to see the tests fail", 0},
    {"overhead", TASK + TIME_LAUNCHES, NULL, 0, "Time launches with and without the checker", 0},
    {NULL, 0, NULL, 0, "The tour:", 3},
    {"tour", TASK + TOUR, NULL, 0, "Judge each operation of Kokkos that takes an instance", 0},
    {"operation", OPERATION, "NAME", 0, "Only this one", 0},
    {"known", KNOWN, "FILE", 0, "The known defects, in the place of the release's own", 0},
    {"kokkos-source", KOKKOS_SOURCE, "DIR", 0, "Count the fence sites of this source tree", 0},
    {"out", OUT, "DIR", 0, "Keep the run and its trace", 0},
    {"stored", STORED, "DIR", 0, "Judge a run that was kept, with no Kokkos", 0},
    {"json", JSON, "FILE", 0, "Also write the result as JSON; - is standard output", 0},
    {NULL, 0, NULL, 0, "The fuzzer:", 4},
    {"fuzz", TASK + FUZZ, "SECONDS", 0, "Play random programs and settings on Kokkos", 0},
    {"seed", SEED, "N", 0, "Draw the cases of an earlier run", 0},
    {"fuzz-with", TASK + FUZZ_WITH_ENGINE, NULL, 0, "Run libFuzzer or AFL++, given after --", 0},
    {"replay", TASK + REPLAY_PROGRAM, "FILE", 0, "Shrink and show a program that one saved", 0},
    {"replay-settings", TASK + REPLAY_SETTINGS, "FILE", 0, "The same for settings", 0},
    {0}};

static const char *name_of(int key)
{
    const struct argp_option *option = listed;
    while (option->key != key)
        option++;
    return option->name;
}

/* The tasks that an option goes with, as bits. */
static unsigned tasks_of(int key)
{
    switch (key) {
    case SCENARIOS:
    case ALLOW:
    case PLANT:
        return 1u << TEST_SCENARIOS | 1u << TIME_LAUNCHES;
    case OPERATION:
    case KOKKOS_SOURCE:
    case OUT:
    case STORED:
    case JSON:
        return 1u << TOUR;
    case KNOWN:
        return ~tasks_of(ALLOW);
    case SEED:
        return 1u << FUZZ;
    default:
        return ~0u;
    }
}

static void check_combination(const options *chosen, const bool *given)
{
    static const int exclusive[][2] = {
        {SIMULATE, VIRTUAL_GPUS}, {STORED, SIMULATE}, {STORED, VIRTUAL_GPUS},
        {STORED, KOKKOS},         {STORED, OUT},      {STORED, OPERATION}};
    for (int key = VIRTUAL_GPUS; key <= LAST_OPTION; key++) {
        if (!given[key] || tasks_of(key) & 1u << chosen->task)
            continue;
        if (chosen->task_option)
            dc_refuse("--%s does not go with --%s", name_of(key), chosen->task_option);
        dc_refuse("--%s needs %s", name_of(key), key == SEED ? "--fuzz" : "--tour");
    }
    for (size_t i = 0; i < DC_COUNT(exclusive); i++)
        if (given[exclusive[i][0]] && given[exclusive[i][1]])
            dc_refuse("--%s does not go with --%s", name_of(exclusive[i][0]),
                      name_of(exclusive[i][1]));
    if (chosen->task == FUZZ_WITH_ENGINE && !chosen->engine)
        dc_refuse("--fuzz-with needs a command after --");
    if (chosen->task != FUZZ_WITH_ENGINE && chosen->engine)
        dc_refuse("gpu_tests takes only options, not '%s'", dc_shown(*chosen->engine).text);
}

static const char *read_directory(int key, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        dc_refuse("--%s takes a directory, not '%s'", name_of(key), dc_shown(path).text);
    return path;
}

static void choose_task(options *chosen, int key, const char *value)
{
    if (chosen->task_option && chosen->task_option != name_of(key))
        dc_refuse("--%s does not go with --%s", name_of(key), chosen->task_option);
    chosen->task = (task)(key - TASK);
    chosen->task_option = name_of(key);
    chosen->task_value = value;
    if (chosen->task == FUZZ)
        (void)dc_read_integer("--fuzz", value, 1, A_YEAR);
}

static void take_option(options *chosen, int key, const char *value)
{
    switch (key) {
    case VIRTUAL_GPUS:
        chosen->node.virtual_gpus =
            (int)dc_read_integer("--virtual-gpus", value, 1, DC_VIRTUAL_GPUS_MAX);
        break;
    case SIMULATE:
        chosen->node.simulated = value;
        break;
    case KOKKOS:
        chosen->kokkos = realpath(value, NULL);
        if (!chosen->kokkos || access(value, X_OK) != 0)
            dc_refuse("--kokkos takes a built scenario_kokkos or tour_kokkos, not '%s'",
                      dc_shown(value).text);
        break;
    case SCENARIOS:
        chosen->scenarios = realpath(value, NULL);
        if (!chosen->scenarios)
            dc_refuse("--scenarios takes a directory, and there is no '%s'", dc_shown(value).text);
        break;
    case ALLOW:
        chosen->node.leniency.allowed[dc_read_rule(value)] = true;
        break;
    case PLANT:
        chosen->defect = dc_read_rule(value);
        if (dc_rules[chosen->defect].group != DC_GROUP_CALLS)
            dc_refuse("--plant takes a rule about Kokkos's calls, not '%s'", value);
        break;
    case OPERATION:
        chosen->tour.operation = value;
        break;
    case KNOWN:
        chosen->tour.known = value;
        break;
    case KOKKOS_SOURCE:
        chosen->tour.source = read_directory(key, value);
        break;
    case OUT:
        chosen->tour.out = dc_read_output_path("--out", value);
        break;
    case STORED:
        chosen->tour.stored = read_directory(key, value);
        break;
    case JSON:
        chosen->tour.json = dc_read_output_path("--json", value);
        break;
    case SEED:
        (void)dc_read_integer("--seed", value, 0, INT64_MAX);
        chosen->seed = value;
        break;
    default:
        choose_task(chosen, key, value);
    }
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    static bool given[LAST_OPTION + 1];
    options *chosen = state->input;
    if (key >= TASK && key <= LAST_OPTION) {
        given[key] = true;
        take_option(chosen, key, value);
    } else if (key == ARGP_KEY_ARGS) {
        chosen->engine = state->argv + state->next;
    } else if (key == ARGP_KEY_END) {
        check_combination(chosen, given);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

options options_read(int argc, char **argv)
{
    static const struct argp parser = {
        .options = listed,
        .parser = parse_option,
        .doc = "Runs kernels on every visible GPU, and compares the ids that a Kokkos tool is "
               "given with what the GPU did.\vExamples:\n  gpu_tests --virtual-gpus 4\n"
               "  gpu_tests --tour --simulate cuda:4\n  gpu_tests --fuzz 60 --simulate hip:4\n\n"
               "Exit status: 0 passed; 1 a check failed; 2 bad usage; 3 nothing could be tested."};
    options chosen = {.defect = NO_DEFECT};
    argp_err_exit_status = DC_EXIT_USAGE;
    argp_parse(&parser, argc, argv, 0, NULL, &chosen);
    return chosen;
}
