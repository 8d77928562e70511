#include "src/command/cli/run_options.h"

#include "ref/sample.h"
#include "src/base/text/escape.h"
#include "src/inprocess/runtime/virtual.h"

enum {
    OUT = 0x100,
    REPAIR,
    FORBID,
    VIRTUAL_GPUS,
    SIMULATE,
    TRACE,
    WITNESS,
    BREAK_ON,
    SAMPLE,
    ERROR_EXITCODE
};

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static void add_to_list(char **list, const char *separator, const char *item)
{
    char *shorter = *list;
    if (asprintf(list, "%s%s%s", shorter ? shorter : "", shorter ? separator : "", item) < 0)
        dc_refuse("out of memory");
    free(shorter);
}

static void add_region(dc_run_options *chosen, const char *region)
{
    if (!*region)
        dc_refuse("--forbid-default-instance= needs a region's name; drop the = for everywhere");
    if (strchr(region, '\n'))
        dc_refuse("--forbid-default-instance: write * for the line break in '%s'",
                  dc_shown(region).text);
    add_to_list(&chosen->regions, "\n", region);
}

static void add_break(dc_run_options *chosen, const char *id)
{
    const dc_rule_info *rule = &dc_rules[dc_read_rule(id)];
    if (rule->group != DC_GROUP_CALLS)
        dc_refuse("--break-on: %s is not broken by any one call", rule->id);
    add_to_list(&chosen->break_on, ",", rule->id);
}

static void read_sample(dc_run_options *chosen, const char *text)
{
    if (dc_sample_percent(text, &chosen->percent) != DC_OK || chosen->percent <= 0 ||
        chosen->percent > 100)
        dc_refuse("--sample must be a percentage above 0 and up to 100, not '%s'",
                  dc_shown(text).text);
    chosen->sample = text;
}

/* An optional value needs its =, and would otherwise be taken for the command. */
static void refuse_detached_region(char **rest)
{
    if (rest[0] && rest[0][0] != '-' && !strchr(rest[0], '/') && rest[1] && !strcmp(rest[1], "--"))
        dc_refuse("write --forbid-default-instance=%s, or put -- before the command",
                  dc_shown(rest[0]).text);
}

static error_t parse(int key, char *value, struct argp_state *state)
{
    dc_run_options *chosen = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &chosen->reporting;
    } else if (key == OUT) {
        chosen->out = dc_read_output_path("--out", value);
    } else if (key == REPAIR) {
        chosen->repair = true;
    } else if (key == FORBID && value) {
        add_region(chosen, value);
    } else if (key == FORBID) {
        refuse_detached_region(state->argv + state->next);
        chosen->forbid_everywhere = true;
    } else if (key == TRACE) {
        chosen->trace = true;
    } else if (key == WITNESS) {
        static const char *const amounts[] = {"all", "sample", "off"};
        chosen->witness = amounts[dc_read_choice("--witness", value, amounts, DC_COUNT(amounts))];
    } else if (key == SAMPLE) {
        read_sample(chosen, value);
    } else if (key == BREAK_ON) {
        add_break(chosen, value);
    } else if (key == ERROR_EXITCODE) {
        chosen->error_exitcode = dc_read_integer("--error-exitcode", value, 1, 255);
    } else if (key == VIRTUAL_GPUS) {
        chosen->virtual_gpus = dc_read_integer("--virtual-gpus", value, 1, DC_VIRTUAL_GPUS_MAX);
    } else if (key == SIMULATE) {
        const char *problem = dc_simulate_parse(value, &chosen->simulated);
        if (problem)
            dc_refuse("--simulate '%s': %s", dc_shown(value).text, problem);
    } else if (key == ARGP_KEY_ARGS) {
        chosen->command = state->argv + state->next;
    } else if (key == ARGP_KEY_NO_ARGS) {
        dc_refuse("run needs a command, as in `devcheck run -- ./app`");
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"out", OUT, "DIR", 0, "Keep the run in DIR, which every node must reach", 0},
            {"repair", REPAIR, NULL, 0, "Give the next tool the right id where Kokkos does not", 0},
            {"forbid-default-instance", FORBID, "REGION", OPTION_ARG_OPTIONAL,
             "Work on the default instance is an error, or only that in REGION, which may hold * "
             "and be repeated",
             0},
            {"witness", WITNESS, "AMOUNT", 0,
             "How much GPU work is witnessed: all (the default), sample or off", 0},
            {"sample", SAMPLE, "PERCENT", 0,
             "Time that share of the kernels, and add the job's profile to the report", 0},
            {"trace", TRACE, NULL, 0, "Also store a log of events, which `report` judges again", 0},
            {"break-on", BREAK_ON, "RULE", 0,
             "Raise SIGTRAP at the call that breaks RULE, for a debugger", 0},
            {"error-exitcode", ERROR_EXITCODE, "N", 0,
             "Exit with N for an error, and otherwise as the command did", 0},
            {"virtual-gpus", VIRTUAL_GPUS, "N", 0, "Show the program N CUDA devices", 0},
            {"simulate", SIMULATE, "VENDOR:N", 0,
             "Run on a simulated node, cuda:N or hip:N, with no GPU; kernels do not execute", 0},
            {0}},
    .parser = parse,
    .args_doc = "-- COMMAND...",
    .doc = "Run a program, or a launcher, under the checker, and give one verdict on "
           "standard error.\v"
           "Without --out, the run goes to a new directory in the working one, which is removed "
           "if it has no finding and no trace.\n\n"
           "Examples:\n  devcheck run -- ./app\n"
           "  devcheck run --simulate cuda:4 -- ./app --kokkos-device-id=2\n"
           "  devcheck run --html job.html -- mpirun -n 8 ./app",
    .children = (const struct argp_child[]){{.argp = &dc_reporting_options}, {0}}};

void dc_run_options_read(int argc, char **argv, dc_run_options *chosen)
{
    *chosen = (dc_run_options){
        .out = variable("DEVCHECK_OUT"), .virtual_gpus = DC_NONE, .error_exitcode = DC_NONE};
    /* In order, so that all after the command's first word is the command's. */
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, chosen);
    if (chosen->virtual_gpus == DC_NONE && variable(DC_VIRTUAL_VARIABLE))
        chosen->virtual_gpus = dc_read_integer(DC_VIRTUAL_VARIABLE, variable(DC_VIRTUAL_VARIABLE),
                                               1, DC_VIRTUAL_GPUS_MAX);
    if (chosen->virtual_gpus > 0 && chosen->simulated.vendor &&
        strcmp(chosen->simulated.vendor, "cuda"))
        dc_refuse("virtual GPUs are CUDA devices, which --simulate hip:N has none of");
}
