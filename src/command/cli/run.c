#include "src/base/system/launched.h"
#include "src/base/text/escape.h"
#include "src/command/cli/run_options.h"
#include "src/command/report/interim.h"
#include "src/command/report/read.h"
#include "src/command/report/report.h"
#include "src/command/run/directory.h"
#include "src/command/run/export.h"
#include "src/command/run/prepare.h"
#include "src/command/run/result.h"
#include "src/command/run/subprocess.h"
#include "src/command/verdict/json.h"

/* An option that is not given leaves its variable as the user has set it. */
static void set_checker_variables(const dc_run_options *chosen)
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
        setenv("DEVCHECK_FORBID_REGIONS", chosen->regions, 1);
}

/* False if the command could not be started. */
static bool run_command(dc_run_options *chosen, dc_run_result *result, dc_subprocess *command)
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
    pid_t interim = dc_interim_start(result->directory, result->document,
                                     &chosen->reporting.leniency, &chosen->reporting.files.known);
    while (!dc_subprocess_wait(command, result->notices))
        dc_run_result_take_notices(result);
    dc_interim_stop(interim);
    dc_run_result_finish(result, command->status);
    return true;
}

/* The exit status, or DC_NONE for the command's own. */
static int give_verdict(dc_run_options *chosen, dc_run_result *run)
{
    const char *directory = run->directory;
    dc_stored_job stored = dc_stored_new();
    dc_read_run(&stored, directory, run->document);
    dc_report report =
        dc_report_judge(stored, &chosen->reporting.leniency, &chosen->reporting.files.known, true);
    if (json_object_size(report.stored.test_names))
        dc_run_result_add(run, "tests", report.stored.test_names);
    bool saved = dc_report_save(&report, &chosen->reporting.files);
    dc_report_print(&report, stderr);
    bool has_traces = report.stored.traces_judged || report.stored.traces_not_whole;
    bool is_worth_keeping =
        !saved || report.status != DC_EXIT_CLEAN || report.verdict.warnings || has_traces;
    if (!chosen->out && (!is_worth_keeping || !report.stored.files))
        dc_directory_give_up(directory, true);
    else if (!chosen->out)
        dc_say("the run is kept for `devcheck report` in %s", dc_shown(directory).text);
    int status = saved ? (int)report.status : DC_EXIT_USAGE;
    if (saved && chosen->error_exitcode != DC_NONE)
        status = dc_verdict_wrapper_status(&report.verdict.conclusion, (int)chosen->error_exitcode);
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
    dc_run_options chosen;
    dc_run_options_read(argc, argv, &chosen);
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
