/* Words for the ranks and the ends that a job lacks. */
#include "src/command/job/names.h"
#include "src/command/report/report.h"

#define MISSING_LISTED 100000

static void add_loss(json_t *losses, const char *file, json_t *message)
{
    json_array_append_new(losses,
                          json_pack("{s:o, s:o}", "file", dc_json_text(file), "message", message));
}

static json_t *tell_missing(const dc_job_launch *launch, json_t *missing)
{
    dc_rank_ranges ranges = {0};
    for (dc_job_rank_gap gap = {.last = DC_NONE}; dc_job_next_missing(launch, &gap);) {
        dc_rank_ranges_add(&ranges, gap.first, gap.last);
        for (int64_t rank = gap.first;
             rank <= gap.last && json_array_size(missing) < MISSING_LISTED; rank++)
            json_array_append_new(missing, json_integer(rank));
    }
    int64_t highest = launch->members[launch->member_count - 1]->rank;
    return dc_json_format(
        "missing rank%s %s of %s: did no GPU work and started no Kokkos, stopped before that, or "
        "ran on a node that the settings, the checker or the directory did not reach",
        ranges.count > 1 ? "s" : "", dc_rank_ranges_end(&ranges).text,
        dc_grouped(launch->size > highest ? launch->size : highest + 1).text);
}

static void find_unfinished(const dc_report *report, json_t *losses)
{
    const dc_stored_job *stored = &report->stored;
    dc_numbers unfinished = {0};
    DC_EACH (process, stored->processes)
        if (process->marks & DC_MARK_INCOMPLETE && !dc_stored_details(stored, process)->is_damaged)
            *DC_APPEND(unfinished) = process - stored->processes.items;
    if (unfinished.count)
        add_loss(losses,
                 unfinished.count == 1 ? stored->details.items[unfinished.items[0]].file : NULL,
                 dc_json_format("%s did not finish: killed, still running or out of disk space; "
                                "the true counts may be up to twice those shown",
                                dc_names_of(&report->job, &unfinished).text));
    free(unfinished.items);
}

static void note_launches(json_t *document, unsigned states)
{
    json_t *notes = json_object_get(document, "notes");
    if (states >> DC_LAUNCH_SIZE_UNKNOWN & 1)
        json_array_append_new(
            notes, json_string("Completeness cannot be judged: the launcher does not say how many "
                               "ranks it started, so the highest could be missing unseen."));
    if (states >> DC_LAUNCH_ONE_TASK & 1)
        json_array_append_new(
            notes, json_string("`devcheck run` was started inside one task of a launch, and saw "
                               "only that task. To check the launch, put it before the launcher, "
                               "or give `devcheck report` the directories of all the tasks."));
    json_object_set_new(document, "completeness_judged",
                        json_boolean(!(states >> DC_LAUNCH_SIZE_UNKNOWN & 1)));
}

void dc_report_find_losses(dc_report *report)
{
    json_t *losses = json_array(), *missing = json_array();
    unsigned states = 0;
    for (size_t i = 0; i < report->job.launch_count; i++) {
        dc_job_launch_state state = dc_job_judge_launch(&report->job.launches[i]);
        states |= 1u << state;
        if (state == DC_LAUNCH_LACKS_RANKS)
            add_loss(losses, NULL, tell_missing(&report->job.launches[i], missing));
    }
    note_launches(report->verdict.document, states);
    find_unfinished(report, losses);
    json_array_extend(losses, report->stored.losses); /* there may be thousands, so last */
    json_decref(report->stored.losses);
    report->stored.losses = losses;
    json_object_update_new(report->verdict.document,
                           json_pack("{s:b, s:O, s:o}", "incomplete", json_array_size(losses) > 0,
                                     "problems", losses, "missing_ranks", missing));
}
