#include "src/command/report/report.h"
#include "src/base/text/escape.h"
#include "src/command/cli/reporting.h"
#include "src/command/report/read.h"

enum {
    HTML = 0x100,
    JUNIT,
    SARIF,
    SUPPRESSIONS,
    WRITE_SUPPRESSIONS
};

static error_t parse_reporting(int key, char *value, struct argp_state *state)
{
    dc_reporting *reporting = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &reporting->files.json;
        state->child_inputs[1] = &reporting->leniency;
    } else if (key == HTML) {
        reporting->files.html = dc_read_output_path("--html", value);
    } else if (key == JUNIT) {
        reporting->files.junit = dc_read_output_path("--junit", value);
    } else if (key == SARIF) {
        reporting->files.sarif = dc_read_output_path("--sarif", value);
    } else if (key == SUPPRESSIONS) {
        if (!dc_suppressions_load(&reporting->files.known, value))
            exit(DC_EXIT_USAGE);
    } else if (key == WRITE_SUPPRESSIONS) {
        reporting->files.baseline = dc_read_output_path("--write-suppressions", value);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

const struct argp dc_reporting_options = {
    .options =
        (const struct argp_option[]){
            {"html", HTML, "FILE", 0, "Write a page with a map of the job to FILE", 0},
            {"junit", JUNIT, "FILE", 0, "Write JUnit XML to FILE", 0},
            {"sarif", SARIF, "FILE", 0, "Write SARIF to FILE, for a code host", 0},
            {"suppressions", SUPPRESSIONS, "FILE", 0,
             "Set aside the findings that FILE lists; may be repeated", 0},
            {"write-suppressions", WRITE_SUPPRESSIONS, "FILE", 0,
             "Write suppressions for this run's findings to FILE", 0},
            {0}},
    .parser = parse_reporting,
    .children = (const struct argp_child[]){
        {.argp = &dc_json_option}, {.argp = &dc_leniency_options}, {0}}};

typedef struct {
    dc_reporting reporting;
    dc_texts paths;
} options;

static error_t parse(int key, char *value, struct argp_state *state)
{
    options *chosen = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &chosen->reporting;
    else if (key == ARGP_KEY_ARG)
        *DC_APPEND(chosen->paths) = value;
    else if (key == ARGP_KEY_NO_ARGS)
        dc_refuse("report needs the directory that `devcheck run --out DIR` left");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .parser = parse,
    .args_doc = "DIR...",
    .doc = "Give one verdict on what `devcheck run --out DIR`, or the checker with "
           "DEVCHECK_OUT=DIR, has left. A file in place of a DIR holds the JSON of `devcheck ps` "
           "from one or more nodes.\v"
           "Example:\n  devcheck report job.out --html job.html",
    .children = (const struct argp_child[]){{.argp = &dc_reporting_options}, {0}}};

dc_exit dc_command_report(int argc, char **argv)
{
    options chosen = {0};
    argp_parse(&parser, argc, argv, 0, NULL, &chosen);
    dc_report_files *files = &chosen.reporting.files;
    dc_stored_job stored = dc_stored_new();
    stored.names_directories = chosen.paths.count > 1;
    bool is_read = dc_report_can_save(files);
    DC_EACH (path, chosen.paths)
        is_read = is_read && dc_read_path(&stored, *path);
    free(chosen.paths.items);
    if (!is_read) {
        dc_stored_free(&stored);
        dc_suppressions_free(&files->known);
        return DC_EXIT_USAGE;
    }
    dc_report report = dc_report_judge(stored, &chosen.reporting.leniency, &files->known, false);
    dc_exit status = dc_report_save(&report, files) ? report.status : DC_EXIT_USAGE;
    dc_report_print(&report, dc_report_takes_stdout(files) ? stderr : stdout);
    dc_suppressions_free(&files->known);
    dc_report_free(&report);
    return status;
}
