#include "src/command/run/result.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ref/process.h"
#include "src/base/system/launched.h"
#include "src/base/system/notice.h"
#include "src/base/system/path.h"
#include "src/command/ps/snapshot.h"
#include "src/command/run/directory.h"
#include "src/command/verdict/json.h"

typedef struct {
    char text[PATH_MAX + sizeof "/" DC_RUN_RESULT_FILE];
} result_path;

static result_path path_of(const dc_run_result *result)
{
    result_path path;
    snprintf(path.text, sizeof path.text, "%s/" DC_RUN_RESULT_FILE, result->directory);
    return path;
}

static json_t *scheduler_job(void)
{
    dc_process own = dc_launched_process();
    return dc_json_text(dc_launcher_scheduler_job(&own));
}

/* A rank number that `run` itself has is inherited by the command, and says nothing of its job. */
static json_t *placement_variables(void)
{
    json_t *variables = json_array();
    for (char **entry = environ; *entry; entry++)
        if (dc_process_affects_placement(*entry))
            json_array_append_new(variables, dc_json_text(*entry));
    return variables;
}

/* In a child, because a vendor's library may leave a thread behind that takes signals. `run` would
 * then miss the end of the command, or die of a signal that was meant for it. NULL if that fails.
 */
static json_t *list_holders(void)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    pid_t child = fork();
    if (child == 0)
        _exit(json_dumpfd(dc_snapshot_list_holders(), ends[1], JSON_COMPACT));
    close(ends[1]);
    json_t *holders = json_loadfd(ends[0], JSON_DISABLE_EOF_CHECK, NULL);
    close(ends[0]);
    if (child > 0)
        waitpid(child, NULL, 0);
    return holders;
}

/* Who holds the GPUs before the command starts. If `run` is one task of several, those may be its
 * peers. */
static void note_surroundings(json_t *document)
{
    dc_process own = dc_launched_process();
    dc_launch_name launch = dc_launched_as();
    json_object_set_new(document, "launch", dc_json_word(launch.text));
    if (dc_launcher_is_alone(&own))
        json_object_set_new(document, "outsiders", list_holders());
}

static void add_loss(dc_run_result *result, const char *file, const char *why)
{
    json_array_append_new(
        json_object_get(result->document, "losses"),
        json_pack("{s:o, s:o}", "file", dc_json_text(file), "why", dc_json_text(why)));
}

dc_run_result dc_run_result_new(const char *job, const char *directory, const char *program)
{
    dc_run_result result = {job, directory, .stored = -1};
    result.document =
        json_pack("{s:i, s:s, s:o, s:o, s:o, s:n, s:n, s:n, s:n, s:n, s:[], s:[], s:b}", "format",
                  1, "job", job, "program", dc_json_text(program), "scheduler_job", scheduler_job(),
                  "variables", placement_variables(), "virtual_gpus", "simulated", "status",
                  "signal", "files", "expected_files", "losses", "emptied", false);
    note_surroundings(result.document);
    result.notices = dc_notice_listen(job);
    if (result.notices < 0) {
        char why[128];
        snprintf(why, sizeof why, "`run` could not listen for lost records: %s", strerror(errno));
        add_loss(&result, NULL, why);
    }
    return result;
}

bool dc_run_result_store(dc_run_result *result)
{
    if (!dc_json_save(result->document, path_of(result).text))
        return false;
    if (result->stored < 0)
        result->stored = open(path_of(result).text, O_RDONLY | O_CLOEXEC);
    return true;
}

void dc_run_result_take_notices(dc_run_result *result)
{
    for (dc_notice notice; dc_notice_receive(result->notices, result->job, &notice);) {
        if (notice.kind == DC_NOTICE_OPENED)
            json_array_append_new(json_object_get(result->document, "expected_files"),
                                  dc_json_text(notice.file));
        else
            add_loss(result, notice.file, notice.why);
    }
}

/* Whatever removed run.json may have taken the files of other nodes, whose notices do not come. */
static bool was_emptied(const dc_run_result *result)
{
    struct stat then, now;
    return fstat(result->stored, &then) != 0 || stat(path_of(result).text, &now) != 0 ||
           then.st_dev != now.st_dev || then.st_ino != now.st_ino;
}

static void set(dc_run_result *result, const char *key, json_t *value)
{
    json_object_set_new(result->document, key, value);
}

void dc_run_result_finish(dc_run_result *result, int status)
{
    dc_run_result_take_notices(result);
    close(result->notices); /* or a process that outlives the command would wait for us */
    bool signalled = WIFSIGNALED(status);
    set(result, "status", json_integer(signalled ? 128 + WTERMSIG(status) : WEXITSTATUS(status)));
    set(result, "signal", signalled ? json_integer(WTERMSIG(status)) : json_null());
    set(result, "emptied", json_boolean(was_emptied(result)));
    set(result, "files", json_integer((json_int_t)dc_directory_count_records(result->directory)));
    close(result->stored); /* NFS keeps a removed file while it is open, under another name */
    result->notices = result->stored = -1;
    if (!dc_path_make_directories(result->directory) ||
        !dc_json_save(result->document, path_of(result).text))
        add_loss(result, DC_RUN_RESULT_FILE, "the command's status could not be stored");
}

void dc_run_result_add(dc_run_result *result, const char *key, json_t *value)
{
    set(result, key, json_incref(value));
    dc_json_save(result->document, path_of(result).text);
}

void dc_run_result_free(dc_run_result *result)
{
    close(result->notices);
    close(result->stored);
    json_decref(result->document);
}
