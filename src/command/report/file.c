#include "src/command/report/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/text/escape.h"
#include "src/command/report/record.h"

#define FILE_MAX ((size_t)64 << 20)
#define LINE_MAX_BYTES ((size_t)1 << 20)
#define DAMAGED_LINES_MAX 100 /* before the rest of a file is given up */

typedef struct {
    const char *start;
    size_t length;
} line;

/* A new reference, or NULL. */
static json_t *parse(dc_line_cache *cache, line text)
{
    if (text.length > LINE_MAX_BYTES)
        return NULL;
    return cache ? dc_line_cache_parse(cache, text.start, text.length)
                 : json_loadb(text.start, text.length, 0, NULL);
}

static bool is_blank(line text)
{
    return strspn(text.start, " \t\r") >= text.length;
}

size_t dc_stored_file_line_number(const char *bytes, const char *at)
{
    size_t number = 1;
    for (; (bytes = memchr(bytes, '\n', (size_t)(at - bytes))); bytes++)
        number++;
    return number;
}

static bool belongs_to_run(dc_stored_job *job, const char *file, const json_t *record)
{
    dc_stored_run *run = dc_stored_current_run(job);
    const char *name = dc_stored_text(job, dc_text_at(record, "job"));
    if (!run->name && job->processes.count == run->first_process)
        run->name = name;
    if (name != run->name)
        dc_stored_loss(job, file, "left out, because it is of another job (%s, not %s)",
                       name ? name : "unnamed", run->name ? run->name : "unnamed");
    return name == run->name;
}

static bool open_process(dc_parsed *parsed, const char *file, const json_t *record)
{
    dc_stored_job *job = parsed->job;
    if (dc_number_at(record, "format") > 1)
        dc_stored_loss(job, file, "is of format %lld; this devcheck reads format 1",
                       (long long)dc_number_at(record, "format"));
    else if (!json_is_object(record))
        dc_stored_loss(job, file, "damaged: it does not start with a line of JSON in UTF-8");
    else if (json_object_get(record, "job") && !belongs_to_run(job, file, record))
        return false;
    else if (dc_parsed_open(parsed, file, record))
        return true;
    else
        dc_stored_loss(job, file, "damaged: in its first line, \"%s\" is missing or invalid",
                       parsed->fields.bad_key);
    return false;
}

/* The earliest line that could not be used. */
typedef struct {
    size_t lines;
    size_t number;
    const char *key; /* NULL if it is no JSON */
} damage;

static void close_process(dc_parsed *parsed, const char *file, damage found)
{
    dc_stored_job *job = parsed->job;
    parsed->file.has_totals |= parsed->process.is_snapshot;
    dc_job_file_state state = dc_job_judge_file(&parsed->file);
    if (found.key)
        dc_stored_loss(job, file, "damaged: in line %zu, \"%s\" is missing or invalid",
                       found.number, found.key);
    else if (found.lines)
        dc_stored_loss(job, file, "damaged: line %zu is cut short or is not JSON", found.number);
    else if (state == DC_FILE_LACKS_TOTALS)
        dc_stored_loss(job, file, "damaged: it has an end but no totals");
    else if (state == DC_FILE_LACKS_LINES)
        dc_stored_loss(job, file, "damaged: it does not hold the lines that its end counts");
    parsed->details.is_damaged = found.lines || (state && state != DC_FILE_UNFINISHED);
    if (found.lines || state != DC_FILE_WHOLE)
        parsed->process.marks |= DC_MARK_INCOMPLETE;
    dc_parsed_close(parsed);
}

/* Takes the lines between the line break at `start` and `end`, last first. */
static damage take_lines(dc_parsed *parsed, dc_line_cache *cache, const char *bytes,
                         const char *start, const char *end)
{
    damage found = {0};
    const char *earliest = NULL;
    while (end > start && found.lines < DAMAGED_LINES_MAX) {
        const char *before = memrchr(start, '\n', (size_t)(end - start));
        line text = {before + 1, (size_t)(end - before - 1)};
        end = before;
        if (is_blank(text))
            continue;
        json_t *record = parse(cache, text);
        if (!record || !dc_parsed_take(parsed, record)) {
            found = (damage){found.lines + 1, 0, record ? parsed->fields.bad_key : NULL};
            earliest = text.start;
        }
        json_decref(record);
    }
    found.number = earliest ? dc_stored_file_line_number(bytes, earliest) : 0;
    return found;
}

void dc_stored_file_read(dc_stored_job *job, dc_line_cache *cache, const char *name,
                         const char *bytes, size_t size)
{
    const char *start = bytes + dc_utf8_mark_length(bytes, size), *end = bytes + size;
    start += strspn(start, " \t\r\n");
    if (start == end) {
        dc_stored_loss(job, name, "empty: the disk was full, or the process was killed");
        return;
    }
    const char *first_end = memchr(start, '\n', (size_t)(end - start));
    first_end = first_end ? first_end : end;
    dc_parsed parsed = {.job = job};
    json_t *first = parse(NULL, (line){start, (size_t)(first_end - start)});
    if (open_process(&parsed, name, first))
        close_process(&parsed, name, take_lines(&parsed, cache, bytes, first_end, end));
    json_decref(first);
}

void dc_stored_file_read_records(dc_stored_job *job, const char *name, const json_t *list)
{
    dc_parsed parsed = {.job = job};
    if (!open_process(&parsed, name, json_array_get(list, 0)))
        return;
    damage found = {0};
    for (size_t number = json_array_size(list); number > 1; number--)
        if (!dc_parsed_take(&parsed, json_array_get(list, number - 1)))
            found = (damage){found.lines + 1, number, parsed.fields.bad_key};
    close_process(&parsed, name, found);
}

static const char *why_unfit(const struct stat *status)
{
    if (S_ISDIR(status->st_mode))
        return "is a directory, not a file";
    if (!S_ISREG(status->st_mode))
        return "is a pipe, socket or device, not a file";
    return (size_t)status->st_size > FILE_MAX ? "oversized: the limit is 64 MiB" : NULL;
}

/* False, with errno set, if it cannot. A file that has shrunk gives what it has. */
static bool read_up_to(int file, char *bytes, size_t limit, size_t *size)
{
    *size = 0;
    while (*size < limit) {
        ssize_t got = read(file, bytes + *size, limit - *size);
        if (got <= 0)
            return got == 0;
        *size += (size_t)got;
    }
    return true;
}

char *dc_stored_file_load(int directory, const char *name, size_t *size, const char **why)
{
    struct stat status;
    *why = fstatat(directory, name, &status, 0) ? strerror(errno) : why_unfit(&status);
    if (*why)
        return NULL;
    char *bytes = malloc((size_t)status.st_size + 1);
    int file = bytes ? openat(directory, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file >= 0 && read_up_to(file, bytes, (size_t)status.st_size, size)) {
        bytes[*size] = '\0';
    } else {
        *why = strerror(errno);
        free(bytes);
        bytes = NULL;
    }
    if (file >= 0)
        close(file);
    return bytes;
}
