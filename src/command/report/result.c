/* What only `devcheck run` knew of a job, from its run.json. */
#include <fcntl.h>
#include <sys/stat.h>

#include "src/base/text/escape.h"
#include "src/command/report/file.h"
#include "src/command/report/read.h"

static dc_ranks read_own_ranks(dc_stored_job *job, const json_t *variables)
{
    size_t i, count = 0;
    const json_t *entry;
    const char **entries =
        dc_pool_take(&job->pool, json_array_size(variables) + 1, sizeof *entries);
    json_array_foreach (variables, i, entry)
        if (json_is_string(entry))
            entries[count++] = dc_stored_text(job, json_string_value(entry));
    return dc_launcher_ranks(&(dc_process){.environment = entries});
}

/* Processes tell `run` the names of their files, or that they could not leave one. */
static void note_losses(dc_stored_job *job, int directory, const json_t *result)
{
    size_t i;
    const json_t *item;
    json_array_foreach (json_object_get(result, "losses"), i, item) {
        const char *file = dc_text_at(item, "file"), *why = dc_text_at(item, "why");
        dc_stored_loss(job, file && *file ? file : NULL, "a record was lost: %s",
                       why ? why : "no reason was given");
    }
    json_array_foreach (json_object_get(result, "expected_files"), i, item) {
        struct stat status;
        const char *file = json_string_value(item);
        if (file && fstatat(directory, file, &status, AT_SYMLINK_NOFOLLOW) != 0)
            dc_stored_loss(job, file, "a process made this file, and it is gone");
    }
}

static void take_result(dc_stored_job *job, int directory, const json_t *result)
{
    dc_stored_run *run = dc_stored_current_run(job);
    run->name = dc_stored_text(job, dc_text_at(result, "job"));
    run->program = dc_stored_text(job, dc_text_at(result, "program"));
    run->scheduler_job = dc_stored_text(job, dc_text_at(result, "scheduler_job"));
    run->simulated = dc_stored_text(job, dc_text_at(result, "simulated"));
    run->own_ranks = read_own_ranks(job, json_object_get(result, "variables"));
    run->own_launch = dc_stored_text(job, dc_text_at(result, "launch"));
    /* Inside one task of a launch, the other tasks would pass for outsiders. */
    if (run->own_ranks.world_size <= 1)
        run->outsiders = json_incref(json_object_get(result, "outsiders"));
    run->facts = (dc_job_run){.has_result = true,
                              .status = dc_number_at(result, "status"),
                              .signal = dc_number_at(result, "signal"),
                              .files_left = dc_number_at(result, "files"),
                              .was_emptied = json_is_true(json_object_get(result, "emptied")),
                              .wants_virtual_gpus = dc_number_at(result, "virtual_gpus") > 0,
                              .wants_simulation = run->simulated};
    json_object_update(job->test_names, json_object_get(result, "tests"));
    note_losses(job, directory, result);
}

void dc_read_result(dc_stored_job *job, int directory, const json_t *result)
{
    if (result) {
        take_result(job, directory, result);
        return;
    }
    struct stat status;
    if (fstatat(directory, DC_READ_RESULT_FILE, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return;
    size_t size;
    const char *why;
    char *bytes = dc_stored_file_load(directory, DC_READ_RESULT_FILE, &size, &why);
    json_t *loaded = bytes ? json_loads(bytes + dc_utf8_mark_length(bytes, size), 0, NULL) : NULL;
    if (dc_number_at(loaded, "format") == 1 && dc_text_at(loaded, "job"))
        take_result(job, directory, loaded);
    else
        dc_stored_loss(job, DC_READ_RESULT_FILE, "%s",
                       why ? why : "damaged or not of format 1, so the command's status is lost");
    json_decref(loaded);
    free(bytes);
}
