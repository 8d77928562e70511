#include <unistd.h>

#include "src/base/system/launched.h"
#include "src/base/text/escape.h"
#include "src/command/cli/rank_file.h"
#include "src/command/cli/reporting.h"
#include "src/command/ps/snapshot.h"
#include "src/command/report/read.h"
#include "src/command/report/report.h"

static error_t parse(int key, char *value, struct argp_state *state)
{
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = state->input;
    else if (key == ARGP_KEY_ARG)
        dc_refuse("ps takes no operand such as '%s'; `devcheck report` merges its JSON",
                  dc_shown(value).text);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .parser = parse,
    .doc = "Judge the placement of the processes that are using this node's GPUs now, without "
           "touching them.\v"
           "Started on several nodes by a launcher, each writes its JSON to FILE.RANK and leaves "
           "the verdict to `devcheck report`.\n\n"
           "Examples:\n"
           "  devcheck ps\n"
           "  srun --overlap --jobid 1234 --ntasks-per-node 1 devcheck ps --json now\n"
           "  devcheck report now.*",
    .children = (const struct argp_child[]){{.argp = &dc_reporting_options}, {0}}};

/* An interactive shell may have a rank's variables too, but then it is this process's parent. */
static bool is_one_of_several(const dc_ranks *ranks)
{
    return ranks->world_size > 1 && ranks->world_rank != DC_NONE &&
           strtol(dc_launched_starter().text, NULL, 10) == getppid();
}

/* A launcher ends every rank as soon as one fails, so a finding must not be this one's status. */
static dc_exit save_part(dc_report *report, const dc_ranks *ranks, const char *path)
{
    json_t *document = report->verdict.document;
    json_object_update_new(
        json_object_get(document, "snapshot"),
        json_pack("{s:i, s:i}", "part", ranks->world_rank, "parts", ranks->world_size));
    return dc_save_for_rank(document, path, ranks) ? DC_EXIT_CLEAN : DC_EXIT_USAGE;
}

dc_exit dc_command_ps(int argc, char **argv)
{
    dc_reporting reporting = {0};
    argp_parse(&parser, argc, argv, 0, NULL, &reporting);
    dc_report_files *files = &reporting.files;
    if (!dc_report_can_save(files))
        return DC_EXIT_USAGE;
    json_t *snapshot = dc_snapshot_take();
    dc_stored_job stored = dc_stored_new();
    dc_read_snapshot(&stored, snapshot);
    dc_report report = dc_report_judge(stored, &reporting.leniency, &files->known, false);

    dc_ranks ranks = dc_launched_ranks();
    dc_exit status;
    if (files->json && is_one_of_several(&ranks)) {
        status = save_part(&report, &ranks, files->json);
    } else {
        status = dc_report_save(&report, files) ? report.status : DC_EXIT_USAGE;
        dc_report_print(&report, dc_report_takes_stdout(files) ? stderr : stdout);
    }
    dc_suppressions_free(&files->known);
    dc_report_free(&report);
    json_decref(snapshot);
    return status;
}
