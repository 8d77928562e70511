#include "src/command/report/read.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/text/escape.h"
#include "src/command/job/names.h"
#include "src/command/report/file.h"

#define MISSING_CALLS_FILE "missing-calls"
#define MISSING_CALLS_LISTED 100

static int compare_names(const void *first, const void *second)
{
    return strverscmp(*(const char *const *)first, *(const char *const *)second);
}

/* `others` counts the entries that are neither a process's file nor hidden. */
static bool list_files(dc_stored_job *job, DIR *directory, dc_texts *names, size_t *others)
{
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(directory);
        if (!entry)
            return errno == 0;
        if (fnmatch("*.jsonl", entry->d_name, FNM_PERIOD) == 0)
            *DC_APPEND(*names) = dc_stored_text(job, entry->d_name);
        else
            *others += entry->d_name[0] != '.';
    }
}

static void read_files(dc_stored_job *job, int directory, dc_texts names)
{
    DC_SORT(names, compare_names);
    dc_line_cache cache = {0};
    DC_EACH (name, names) {
        if (!job->is_running)
            dc_progress("reading file %td of %zu", name - names.items + 1, names.count);
        size_t size;
        const char *why;
        char *bytes = dc_stored_file_load(directory, *name, &size, &why);
        if (bytes)
            dc_stored_file_read(job, &cache, *name, bytes, size);
        else
            dc_stored_loss(job, *name, "%s", why);
        free(bytes);
    }
    dc_progress_clear();
    dc_line_cache_clear(&cache);
    job->files += names.count;
    dc_stored_current_run(job)->facts.files_found = (int64_t)names.count;
}

/* The simulated node adds a line for each call of the program's that it lacks. */
static void read_missing_calls(dc_stored_job *job, int directory)
{
    size_t size;
    const char *why;
    if (faccessat(directory, MISSING_CALLS_FILE, F_OK, AT_SYMLINK_NOFOLLOW) != 0)
        return;
    char *rest, *bytes = dc_stored_file_load(directory, MISSING_CALLS_FILE, &size, &why);
    if (!bytes) {
        dc_stored_loss(job, MISSING_CALLS_FILE, "%s", why);
        return;
    }
    dc_table seen = {0};
    for (char *call = strtok_r(bytes, "\r\n", &rest); call && seen.count < MISSING_CALLS_LISTED;
         call = strtok_r(NULL, "\r\n", &rest)) {
        if (!dc_table_add(&seen, call, strlen(call)))
            continue;
        json_array_append_new(job->missing_calls, dc_json_text(call));
        dc_stored_loss(
            job, NULL, "the simulated node lacks %.200s, which the program needs%s", call,
            strcmp(call, "cuGetExportTable")
                ? ""
                : "; a static CUDA runtime calls that, so link with nvcc -cudart shared");
    }
    dc_table_free(&seen);
    free(bytes);
}

static void note_losses(dc_stored_job *job)
{
    dc_stored_run *run = dc_stored_current_run(job);
    unsigned losses = run->losses = dc_job_judge_run(&run->facts);
    if (losses & DC_LOSS_NO_STATUS)
        dc_stored_loss(job, DC_READ_RESULT_FILE,
                       "has no status: the command is still running, or devcheck was killed");
    if (losses & DC_LOSS_SIGNAL)
        dc_stored_loss(job, NULL, "the command was cut short by signal %" PRId64,
                       run->facts.signal);
    if (losses & DC_LOSS_FILES)
        dc_stored_loss(job, NULL, "the run left %s, and only %" PRId64 " can be found",
                       dc_counted(run->facts.files_left, "file").text, run->facts.files_found);
    if (losses & DC_LOSS_EMPTIED)
        dc_stored_loss(job, NULL,
                       "the run directory was emptied while the command ran; give --out one "
                       "that the command leaves alone");
}

/* One test is no test suite: `run` may have been started inside it. */
static void mark_tests(dc_stored_job *job)
{
    const dc_stored_run *run = dc_stored_current_run(job);
    for (size_t i = run->first_process; i < job->processes.count; i++)
        job->processes.items[i].is_test =
            run->tests > 1 && (job->details.items[i].test || job->details.items[i].ctest);
}

bool dc_read_run(dc_stored_job *job, const char *directory, const json_t *result)
{
    const dc_stored_run *run = dc_stored_add_run(job, directory);
    size_t losses = json_array_size(job->losses), others = 0;
    dc_texts names = {0};
    DIR *listing = opendir(directory);
    bool is_listed = listing && list_files(job, listing, &names, &others);
    if (!is_listed) {
        dc_say("cannot read the run directory '%s': %s", dc_shown(directory).text, strerror(errno));
        dc_stored_loss(job, NULL, "the run directory could not be read");
    }
    dc_read_result(job, listing ? dirfd(listing) : -1, result);
    if (is_listed) {
        read_files(job, dirfd(listing), names);
        read_missing_calls(job, dirfd(listing));
    }
    if (listing)
        closedir(listing);
    free(names.items);
    /* An empty one may have been made for a job that left nothing. */
    if (others && !names.count && !run->facts.has_result &&
        json_array_size(job->losses) == losses) {
        dc_say("'%s' is no run directory: it has neither run.json nor a *.jsonl",
               dc_shown(directory).text);
        return false;
    }
    note_losses(job);
    mark_tests(job);
    if (job->names_directories && !names.count && run->facts.has_result)
        job->empty_runs++;
    return is_listed;
}

/* A launcher writes the documents of its nodes one after another. */
static bool read_snapshots(dc_stored_job *job, const char *path, const char *text, size_t size)
{
    size_t documents = 0, at = dc_utf8_mark_length(text, size);
    dc_phrase why = {""};
    while (text[at + strspn(text + at, " \t\r\n")]) {
        json_error_t error;
        json_t *document = json_loadb(text + at, size - at, JSON_DISABLE_EOF_CHECK, &error);
        bool is_snapshot = dc_number_at(document, "format") == 1 &&
                           json_is_object(json_object_get(document, "snapshot"));
        if (is_snapshot)
            dc_read_snapshot(job, document);
        else if (!document)
            dc_phrase_add(&why, " (line %zu: %s)",
                          dc_stored_file_line_number(text, text + at) + (size_t)error.line - 1,
                          error.text);
        json_decref(document);
        if (!is_snapshot)
            break;
        documents++;
        at += (size_t)error.position;
    }
    if (documents == 0)
        dc_say("cannot read '%s': Not a directory, nor the JSON of `devcheck ps`%s",
               dc_shown(path).text, dc_shown(why.text).text);
    else if (at + strspn(text + at, " \t\r\n") < size)
        dc_stored_loss(job, NULL, "damaged: what follows %s of `ps` in %s cannot be read%s",
                       dc_counted((int64_t)documents, "document").text, path, why.text);
    return documents > 0;
}

bool dc_read_path(dc_stored_job *job, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return dc_read_run(job, path, NULL);
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    if (!dc_table_add(&job->inputs, identity, sizeof identity))
        return true;
    if (S_ISDIR(status.st_mode))
        return dc_read_run(job, path, NULL);
    if (S_ISREG(status.st_mode) && fnmatch("*.trace", path, 0) == 0)
        return dc_read_trace(job, path);
    size_t size;
    const char *why;
    char *text = dc_stored_file_load(AT_FDCWD, path, &size, &why);
    if (!text)
        dc_say("cannot read '%s': %s", dc_shown(path).text, why);
    dc_stored_add_run(job, path);
    bool is_read = text && read_snapshots(job, path, text, size);
    free(text);
    return is_read;
}
