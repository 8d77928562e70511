#include "src/command/report/save.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/text/escape.h"
#include "src/command/ci/junit.h"
#include "src/command/ci/sarif.h"

#define OUTPUTS 5
#define LOSSES_LISTED 20

static bool can_write(const char *path)
{
    if (!path || !strcmp(path, "-"))
        return true;
    struct stat status;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    if (stat(path, &status) != 0) {
        if (errno == ENOENT && *path && access(dirname(copy), W_OK | X_OK) == 0)
            return true;
    } else if (S_ISDIR(status.st_mode)) {
        errno = EISDIR;
    } else if (access(path, W_OK) == 0) {
        return true;
    }
    dc_say("cannot write '%s': %s", dc_shown(path).text, strerror(errno));
    return false;
}

/* Why the run does not pass, other than its findings. */
static json_t *errors_of(const dc_report *report)
{
    json_t *errors = json_array();
    if (report->verdict.has_program_failed)
        json_array_append_new(errors,
                              dc_json_format("'%s' ended with status %" PRId64,
                                             report->run->program ? report->run->program : "",
                                             report->run->facts.status));
    const json_t *losses = report->stored.losses;
    for (size_t i = 0; i < json_array_size(losses) && i < LOSSES_LISTED; i++) {
        const char *file = dc_text_at(json_array_get(losses, i), "file");
        json_array_append_new(
            errors, dc_json_format("incomplete: %s%s%s", file ? file : "", file ? ": " : "",
                                   dc_text_at(json_array_get(losses, i), "message")));
    }
    if (!json_array_size(losses) && report->verdict.conclusion.own_status == DC_EXIT_UNCHECKED)
        json_array_append_new(errors,
                              json_string(report->job.process_count
                                              ? "not all that was asked for could be checked"
                                              : "nothing was checked"));
    return errors;
}

static const char *subject_of(const dc_report *report)
{
    return report->run->program ? report->run->program : "devcheck";
}

static void write_junit(const dc_report *report, FILE *file)
{
    json_t *errors = errors_of(report);
    dc_junit_write(&report->verdict,
                   &(dc_junit_suite){subject_of(report), "devcheck", .errors = errors}, file);
    json_decref(errors);
}

static void write_sarif(const dc_report *report, FILE *file)
{
    json_t *errors = errors_of(report);
    dc_sarif_write(&report->verdict, subject_of(report), errors, file);
    json_decref(errors);
}

typedef struct {
    struct {
        const char *option, *path;
        void (*write)(const dc_report *, FILE *);
    } items[OUTPUTS];
} outputs;

static outputs outputs_of(const dc_report_files *files)
{
    return (outputs){{{"--json", files->json, dc_report_write_json},
                      {"--html", files->html, dc_report_write_html},
                      {"--junit", files->junit, write_junit},
                      {"--sarif", files->sarif, write_sarif},
                      {"--write-suppressions", files->baseline, NULL}}};
}

bool dc_report_can_save(const dc_report_files *files)
{
    outputs all = outputs_of(files);
    for (size_t i = 0; i < OUTPUTS; i++) {
        const char *path = all.items[i].path, *rival = NULL;
        for (size_t j = 0; path && j < i; j++)
            if (all.items[j].path && !strcmp(all.items[j].path, path))
                rival = all.items[j].option;
        if (path && all.items[i].write && dc_suppressions_file_at(&files->known, path))
            rival = "--suppressions";
        if (rival)
            dc_say("%s and %s both name '%s'", rival, all.items[i].option, dc_shown(path).text);
        if (rival || !can_write(path))
            return false;
    }
    return true;
}

bool dc_report_takes_stdout(const dc_report_files *files)
{
    outputs all = outputs_of(files);
    for (size_t i = 0; i < OUTPUTS; i++)
        if (all.items[i].path &&
            (!strcmp(all.items[i].path, "-") || !strcmp(all.items[i].path, "/dev/stdout")))
            return true;
    return false;
}

/* A build that broke must not cost its project the baseline. */
static bool save_baseline(const dc_report *report, const dc_report_files *files)
{
    if (report->job.process_count > 0)
        return dc_suppressions_write(&files->known, &report->stored.findings,
                                     &report->verdict.leniency, files->baseline);
    dc_say("nothing was checked, so %s is left as it is", dc_shown(files->baseline).text);
    return true;
}

bool dc_report_save(const dc_report *report, const dc_report_files *files)
{
    bool saved = !files->baseline || save_baseline(report, files);
    outputs all = outputs_of(files);
    for (size_t i = 0; i < OUTPUTS; i++) {
        if (!all.items[i].path || !all.items[i].write)
            continue;
        FILE *file = dc_output_open(all.items[i].path);
        if (file)
            all.items[i].write(report, file);
        saved = file && dc_output_close(file, all.items[i].path) && saved;
    }
    return saved;
}
