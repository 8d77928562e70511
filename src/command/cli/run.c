#include <sys/wait.h>

#include "ref/setting.h"
#include "src/base/system/launched.h"
#include "src/base/text/escape.h"
#include "src/command/cli/reporting.h"
#include "src/command/report/read.h"
#include "src/command/run/child.h"
#include "src/command/run/directory.h"
#include "src/command/run/prepare.h"
#include "src/inprocess/runtime/virtual.h"

enum {
    OUT = 0x100,
    REPAIR,
    FORBID,
    VIRTUAL_GPUS
};

typedef struct {
    dc_reporting reporting;
    const char *out;
    int64_t virtual_gpus;
    char **command;
} options;

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static void forbid_default_instance(const char *region)
{
    if (region && !*region)
        dc_refuse("--forbid-default-instance= needs a region's name; drop the = for everywhere");
    setenv("DEVCHECK_FORBID_DEFAULT_INSTANCE", "1", 1);
    if (region)
        setenv("DEVCHECK_FORBID_REGION", region, 1);
    else
        unsetenv("DEVCHECK_FORBID_REGION");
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
        setenv("DEVCHECK_REPAIR", "1", 1);
    } else if (key == FORBID) {
        if (!value)
            refuse_detached_region(state->argv + state->next);
        forbid_default_instance(value);
    } else if (key == VIRTUAL_GPUS) {
        chosen->virtual_gpus = dc_read_integer("--virtual-gpus", value, 1, DC_VIRTUAL_GPUS_MAX);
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
             "Kernels and fences on the default instance are errors, or only those in REGION", 0},
            {"virtual-gpus", VIRTUAL_GPUS, "N", 0, "Show the program N CUDA devices", 0},
            {0}},
    .parser = parse,
    .args_doc = "-- COMMAND...",
    .doc = "Run a Kokkos program, or a launcher, under the checker, and give one verdict on "
           "standard error.\v"
           "Without --out, the run goes to a new directory in the working one, which is removed "
           "if there was nothing to find.\n\n"
           "Examples:\n  devcheck run -- ./app\n"
           "  devcheck run --html job.html -- mpirun -n 8 ./app",
    .children = (const struct argp_child[]){{.argp = &dc_reporting_options}, {0}}};

/* False if the command could not be started. */
static bool run_command(char **command, const char *directory, dc_result *result)
{
    setenv("DEVCHECK_OUT", directory, 1);
    setenv("DEVCHECK_JOB", result->job, 1);
    dc_prepare_launchers(command);
    int status;
    if (!dc_result_save(result, directory) || !dc_child_run(command, &status))
        return false;
    result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : DC_NONE;
    result->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    return true;
}

static dc_exit give_verdict(const options *chosen, const char *directory, dc_result *result)
{
    dc_stored_job job = dc_job_new();
    job.name = dc_job_keep(&job, result->job);
    if (!dc_read_directory(&job, directory))
        dc_job_problem(&job, NULL, "the run directory could not be read");
    result->files = (int64_t)job.files;
    if (!dc_result_save(result, directory))
        dc_job_problem(&job, DC_RESULT_FILE, "the command's status could not be stored");
    dc_report report = dc_report_judge(job, result, &chosen->reporting.leniency);
    bool saved = dc_report_save(&report, &chosen->reporting.files);
    dc_report_print(&report, stderr);
    bool is_dull = saved && report.status == DC_EXIT_CLEAN && !report.verdict.warnings;
    if (!chosen->out && (is_dull || !job.files))
        dc_directory_give_up(directory, DC_RESULT_FILE, true);
    else if (!chosen->out)
        dc_say("the run is kept for `devcheck report` in %s", dc_shown(directory).text);
    dc_exit status = saved ? report.status : DC_EXIT_USAGE;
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
    options chosen = {.out = variable("DEVCHECK_OUT"), .virtual_gpus = DC_NONE};
    /* In order, so that all after the command's first word is the command's. */
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &chosen);
    if (chosen.virtual_gpus == DC_NONE && variable(DC_VIRTUAL_VARIABLE))
        chosen.virtual_gpus = dc_read_integer(DC_VIRTUAL_VARIABLE, variable(DC_VIRTUAL_VARIABLE), 1,
                                              DC_VIRTUAL_GPUS_MAX);
    warn_if_launched();
    if (!dc_prepare_checker(chosen.command) ||
        (chosen.virtual_gpus > 0 && !dc_prepare_virtual_gpus((unsigned)chosen.virtual_gpus)))
        return DC_EXIT_USAGE;

    dc_job_name job = dc_job_name_new();
    char *directory = dc_directory_claim(chosen.out, job.text, DC_RESULT_FILE);
    if (!directory)
        return DC_EXIT_USAGE;
    dc_result result = {job.text, chosen.command[0], chosen.virtual_gpus,
                        DC_NONE,  DC_NONE,           DC_NONE};
    dc_exit status = DC_EXIT_USAGE;
    /* Only now, because the report's files may be meant for that directory. */
    if (dc_report_can_save(&chosen.reporting.files) &&
        run_command(chosen.command, directory, &result))
        status = give_verdict(&chosen, directory, &result);
    else
        dc_directory_give_up(directory, DC_RESULT_FILE, !chosen.out);
    free(directory);
    return status;
}
