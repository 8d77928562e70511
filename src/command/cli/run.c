#include "ref/sample.h"
#include "ref/setting.h"
#include "src/base/system/launched.h"
#include "src/base/text/escape.h"
#include "src/command/cli/reporting.h"
#include "src/command/report/read.h"
#include "src/command/report/review.h"
#include "src/command/run/directory.h"
#include "src/command/run/export.h"
#include "src/command/run/prepare.h"
#include "src/command/run/result.h"
#include "src/command/run/simulate.h"
#include "src/command/run/subprocess.h"
#include "src/command/verdict/json.h"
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

typedef struct {
    dc_reporting reporting;
    const char *out;
    int64_t virtual_gpus, error_exitcode; /* or DC_NONE */
    bool repair, trace, forbid_everywhere;
    const char *witness;
    const char *sample; /* as typed, or NULL */
    double percent;
    dc_simulated_node simulated; /* with no vendor, the real one */
    char *regions, *break_on;    /* lists, or NULL */
    char **command;
} options;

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

static void add_region(options *chosen, const char *region)
{
    if (!*region)
        dc_refuse("--forbid-default-instance= needs a region's name; drop the = for everywhere");
    if (strchr(region, '\n'))
        dc_refuse("--forbid-default-instance: write * for the line break in '%s'",
                  dc_shown(region).text);
    add_to_list(&chosen->regions, "\n", region);
}

static void add_break(options *chosen, const char *id)
{
    const dc_rule_info *rule = &dc_rules[dc_read_rule(id)];
    if (rule->group != DC_GROUP_CALLS)
        dc_refuse("--break-on: %s is not broken by any one call", rule->id);
    add_to_list(&chosen->break_on, ",", rule->id);
}

static void read_sample(options *chosen, const char *text)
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
    options *chosen = state->input;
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
           "if there was nothing to find.\n\n"
           "Examples:\n  devcheck run -- ./app\n"
           "  devcheck run --simulate cuda:4 -- ./app --kokkos-device-id=2\n"
           "  devcheck run --html job.html -- mpirun -n 8 ./app",
    .children = (const struct argp_child[]){{.argp = &dc_reporting_options}, {0}}};

/* An option that is not given leaves its variable as the user has set it. */
static void set_checker_variables(const options *chosen)
{
    if (chosen->repair)
        setenv("DEVCHECK_REPAIR", "1", 1);
    if (chosen->trace)
        setenv("DEVCHECK_TRACE", "1", 1);
    if (chosen->witness)
        setenv("DEVCHECK_WITNESS", chosen->witness, 1);
    if (chosen->break_on)
        setenv("DEVCHECK_BREAK_ON", chosen->break_on, 1);
    if (chosen->forbid_everywhere || chosen->regions) {
        setenv("DEVCHECK_FORBID_DEFAULT_INSTANCE", "1", 1);
        unsetenv("DEVCHECK_FORBID_REGION");
        unsetenv("DEVCHECK_FORBID_REGIONS");
    }
    if (!chosen->forbid_everywhere && chosen->regions)
        setenv(strpbrk(chosen->regions, "*\n") ? "DEVCHECK_FORBID_REGIONS"
                                               : "DEVCHECK_FORBID_REGION",
               chosen->regions, 1);
}

/* False if the command could not be started. */
static bool run_command(const options *chosen, dc_run_result *result, dc_subprocess *command)
{
    setenv("DEVCHECK_OUT", result->directory, 1);
    setenv("DEVCHECK_JOB", result->job, 1);
    if (chosen->sample) {
        setenv("DEVCHECK_SAMPLER_PROFILE", result->directory, 1);
        json_object_set_new(result->document, "sample", json_real(chosen->percent));
    }
    dc_export_to_other_nodes(chosen->command);
    json_object_set_new(result->document, "virtual_gpus", dc_json_number(chosen->virtual_gpus));
    if (chosen->simulated.vendor)
        json_object_set_new(
            result->document, "simulated",
            json_sprintf("%s:%u", chosen->simulated.vendor, chosen->simulated.count));
    if (!dc_run_result_store(result) || !dc_subprocess_start(chosen->command, command))
        return false;
    while (!dc_subprocess_wait(command, result->notices))
        dc_run_result_take_notices(result);
    dc_run_result_finish(result, command->status);
    return true;
}

/* The exit status, or DC_NONE for the command's own. */
static int give_verdict(options *chosen, dc_run_result *run)
{
    const char *directory = run->directory;
    dc_stored_job stored = dc_stored_new();
    dc_read_run(&stored, directory, run->document);
    dc_report report = dc_report_build(stored, &chosen->reporting.leniency);
    dc_report_review(&report, &chosen->reporting.files.known, true);
    if (json_object_size(report.stored.test_names))
        dc_run_result_add(run, "tests", report.stored.test_names);
    bool saved = dc_report_save(&report, &chosen->reporting.files);
    dc_report_print(&report, stderr);
    bool is_dull = saved && report.status == DC_EXIT_CLEAN && !report.verdict.warnings;
    if (!chosen->out && (is_dull || !report.stored.files))
        dc_directory_give_up(directory, true);
    else if (!chosen->out)
        dc_say("the run is kept for `devcheck report` in %s", dc_shown(directory).text);
    int status = saved ? (int)report.status : DC_EXIT_USAGE;
    if (saved && chosen->error_exitcode != DC_NONE)
        status = report.verdict.errors ? (int)chosen->error_exitcode : DC_NONE;
    dc_report_free(&report);
    return status;
}

static void warn_if_launched(void)
{
    dc_ranks ranks = dc_launched_ranks();
    if (ranks.world_size > 1 && ranks.world_rank == 1)
        dc_say("each rank is checked apart and will miss the others; for one verdict, put "
               "`devcheck run --` in front of the launcher");
}

dc_exit dc_command_run(int argc, char **argv)
{
    options chosen = {
        .out = variable("DEVCHECK_OUT"), .virtual_gpus = DC_NONE, .error_exitcode = DC_NONE};
    /* In order, so that all after the command's first word is the command's. */
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &chosen);
    if (chosen.virtual_gpus == DC_NONE && variable(DC_VIRTUAL_VARIABLE))
        chosen.virtual_gpus = dc_read_integer(DC_VIRTUAL_VARIABLE, variable(DC_VIRTUAL_VARIABLE), 1,
                                              DC_VIRTUAL_GPUS_MAX);
    if (chosen.virtual_gpus > 0 && chosen.simulated.vendor &&
        strcmp(chosen.simulated.vendor, "cuda"))
        dc_refuse("virtual GPUs are CUDA devices, which --simulate hip:N has none of");
    warn_if_launched();
    dc_export_begin();
    set_checker_variables(&chosen);
    free(chosen.regions);
    free(chosen.break_on);
    if ((chosen.sample && !dc_prepare_sampler(chosen.command, chosen.sample)) ||
        !dc_prepare_checker(chosen.command) ||
        (chosen.simulated.vendor && !dc_simulate_prepare_own(chosen.simulated)) ||
        (chosen.virtual_gpus > 0 && !dc_prepare_virtual_gpus((unsigned)chosen.virtual_gpus)))
        return DC_EXIT_USAGE;

    dc_job_name job = dc_job_name_new();
    char *directory = dc_directory_claim(chosen.out, job.text);
    if (!directory)
        return DC_EXIT_USAGE;
    dc_run_result result = dc_run_result_new(job.text, directory, chosen.command[0]);
    dc_subprocess command;
    int status = DC_EXIT_USAGE;
    /* Only now, because the report's files may be meant for that directory. */
    if (dc_report_can_save(&chosen.reporting.files) && run_command(&chosen, &result, &command))
        status = give_verdict(&chosen, &result);
    else
        dc_directory_give_up(directory, !chosen.out);
    dc_run_result_free(&result);
    dc_suppressions_free(&chosen.reporting.files.known);
    free(directory);
    if (status == DC_NONE)
        dc_subprocess_end_alike(&command);
    return (dc_exit)status;
}
