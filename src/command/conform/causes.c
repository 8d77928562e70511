#include "src/command/conform/causes.h"

#include <errno.h>
#include <stdlib.h>

#include "src/base/system/path.h"
#include "src/base/text/escape.h"
#include "src/base/text/format.h"
#include "src/command/conform/listing.h"
#include "src/command/conform/replay.h"
#include "src/command/conform/reproducer.h"

static bool make_directories(const char *directory)
{
    bool made = dc_path_make_directories(directory);
    if (!made)
        dc_say("cannot make the directory '%s': %s", dc_shown(directory).text, strerror(errno));
    return made;
}

static void print_shell_word(FILE *stream, const char *word)
{
    static const char safe[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=.,/:@";
    bool quoted = word[strspn(word, safe)] != '\0';
    fputs(quoted ? " '" : " ", stream);
    fputs(word[0] == '-' ? "./" : "", stream);
    for (; *word; word++)
        fprintf(stream, *word == '\'' ? "%c\\''" : "%c", *word);
    fputs(quoted ? "'" : "", stream);
}

static json_t *replay_line(const char *tool, const char *path)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    fputs("replay: devcheck conform", stream);
    print_shell_word(stream, tool);
    fputs(" --replay", stream);
    print_shell_word(stream, path);
    fclose(stream);
    json_t *line = dc_json_text(text);
    free(text);
    return line;
}

static void save_files(const dc_conform_request *request, const dc_subject *subject,
                       const dc_cause *cause, size_t number, json_t *finding)
{
    char path[PATH_MAX];
    const char *rule = dc_rules[cause->failure.defect.rule].id;
    snprintf(path, sizeof path, "%s/%s-%zu.json", request->out_directory, rule, number);
    json_t *replay = dc_replay_write(&cause->scenario, subject);
    if (dc_json_save(replay, path)) {
        json_object_set_new(finding, "replay", dc_json_text(path));
        dc_finding_explain(finding, replay_line(request->tool, path));
    }
    json_decref(replay);

    snprintf(path, sizeof path, "%s/%s-%zu.c", request->out_directory, rule, number);
    FILE *file = dc_output_open(path);
    if (!file)
        return;
    dc_reproducer_write(file, subject, &cause->scenario, &cause->failure);
    if (dc_output_close(file, path)) {
        json_object_set_new(finding, "reproducer", dc_json_text(path));
        dc_finding_explain(finding, dc_json_format("reproducer: %s", path));
    }
}

void dc_causes_report(const dc_conform_request *request, const dc_campaign *campaign,
                      dc_verdict *verdict)
{
    size_t numbers[DC_RULE_LIMIT] = {0};
    bool saves = !request->replay_path;
    for (size_t i = 0; i < campaign->cause_count; i++) {
        const dc_cause *cause = &campaign->causes[i];
        const dc_failure *failure = &cause->failure;
        json_t *finding = dc_verdict_add(verdict, (dc_verdict_finding){failure->defect.rule,
                                                                       failure->defect.severity,
                                                                       .count = cause->count});
        json_object_set_new(finding, "message", dc_json_text(dc_failure_message(failure).text));
        json_object_set_new(finding, "remedy", json_string(dc_failure_remedy(failure)));
        if (failure->evidence[0])
            dc_finding_explain(finding, dc_json_text(failure->evidence));
        if (!cause->has_scenario)
            continue;
        json_t *lines = dc_scenario_lines(&cause->scenario);
        json_array_extend(json_object_get(finding, "details"), lines);
        json_decref(lines);
        json_object_set_new(finding, "calls",
                            json_integer((json_int_t)cause->scenario.program.count));
        if (saves && !verdict->leniency.allowed[failure->defect.rule] &&
            (saves = make_directories(request->out_directory)))
            save_files(request, &campaign->supervisor.subject, cause,
                       ++numbers[failure->defect.rule], finding);
    }
}

void dc_causes_report_unchecked(const dc_conform_request *request, const dc_campaign *campaign,
                                bool starts, const char *refusal, dc_verdict *verdict)
{
    char no_start[512] = "The tool does not get through start-up.";
    if (refusal[0])
        DC_APPEND_TO(no_start, " It says: \"%s\".", dc_shown(refusal).text);
    DC_APPEND_TO(no_start, " If it needs variables or arguments, give them with --env and --args.");
    const char *const reasons[] = {
        [DC_UNTRIED_NO_START] = no_start,
        [DC_UNTRIED_NOT_IN_REPLAY] = "The replay file does not reach these.",
        [DC_UNTRIED_NO_DEVICE_PRINTED] =
            "The tool prints no device for a kernel, or the release states none.",
        [DC_UNTRIED_NO_JSON] = "The tool writes no .json or .jsonl file in its working directory.",
        [DC_UNTRIED_NO_CHAIN] = "The tool does not load the next one in the list.",
        [DC_UNTRIED_NO_KERNEL_PASSED] = "The tool passes no kernel on to the next one.",
        [DC_UNTRIED_FAILS] = "The tool fails or is too slow in the scenarios for this."};
    bool chains = campaign->supervisor.subject.chains;
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        if (dc_rules[rule].group == DC_GROUP_TOOL && !campaign->checked[rule])
            dc_verdict_unchecked(
                verdict, rule,
                reasons[dc_outcome_why_unchecked(rule, starts, request->replay_path, chains)]);
}
