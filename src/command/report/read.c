#include "src/command/report/read.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/text/escape.h"
#include "src/command/report/record.h"

#define FILE_MAX ((size_t)64 << 20)
#define LINE_MAX_BYTES ((size_t)1 << 20)
#define DAMAGED_LINES_MAX 100 /* before the rest of a file is given up */
#define TOTALS_KEYS 9         /* after "record"; a line with more or fewer is simply parsed */
#define REMEMBERED_LINES 4096
#define REMEMBERED_LENGTH 4096

typedef struct {
    const char *start;
    size_t length;
} line;

/* Parsing is most of the cost, and the ranks of a job write mostly the same lines. */
typedef struct {
    char *text;
    size_t length;
    json_t *record;
    size_t candidate; /* the hash of a line seen once; most are never seen again */
} remembered_line;

typedef struct {
    dc_stored_job *job;
    remembered_line *remembered; /* or NULL */
} reader;

static size_t hash(line text)
{
    uint64_t sum = text.length;
    for (size_t at = 0; at + sizeof sum <= text.length; at += sizeof sum) {
        uint64_t word;
        memcpy(&word, text.start + at, sizeof word);
        sum = (sum ^ word) * 0x9E3779B97F4A7C15u;
        sum ^= sum >> 32;
    }
    return sum;
}

/* A new reference, or NULL. */
static json_t *parse(const reader *from, line text)
{
    if (text.length > LINE_MAX_BYTES)
        return NULL;
    if (!from->remembered || text.length > REMEMBERED_LENGTH)
        return json_loadb(text.start, text.length, 0, NULL);
    size_t sum = hash(text);
    remembered_line *slot = &from->remembered[sum % REMEMBERED_LINES];
    if (slot->text && slot->length == text.length && !memcmp(slot->text, text.start, text.length))
        return json_incref(slot->record);
    json_t *record = json_loadb(text.start, text.length, 0, NULL);
    if (record && slot->candidate == sum) {
        json_decref(slot->record);
        free(slot->text);
        *slot = (remembered_line){strndup(text.start, text.length), text.length,
                                  json_incref(record), sum};
    }
    slot->candidate = sum;
    return record;
}

static bool is_sign(char c)
{
    return c == '"' || c == ':' || c == ',' || c == '[' || c == ']' || c == '_';
}

/* Damage that ran on into the next line could hide a finding, so the line must be whole. */
static bool is_plainly_totals(line text)
{
    static const char prefix[] = "{\"record\":\"totals\",";
    if (strncmp(text.start, prefix, sizeof prefix - 1))
        return false;
    size_t keys = 0;
    const char *at = text.start + sizeof prefix - 1;
    for (; islower((unsigned char)*at) || isdigit((unsigned char)*at) || is_sign(*at); at++)
        keys += *at == ':';
    return keys == TOTALS_KEYS && *at == '}' && at + 1 == text.start + text.length;
}

static bool is_blank(line text)
{
    size_t blanks = 0;
    while (blanks < text.length && text.start[blanks] && strchr(" \t\r", text.start[blanks]))
        blanks++;
    return blanks == text.length;
}

static size_t line_number(const char *bytes, const char *at)
{
    size_t number = 1;
    for (; (bytes = memchr(bytes, '\n', (size_t)(at - bytes))); bytes++)
        number++;
    return number;
}

static bool belongs_to_job(dc_stored_job *job, const char *file, const json_t *record)
{
    const char *name = dc_job_keep(job, dc_text_at(record, "job"));
    if (!job->name && job->processes.count == 0)
        job->name = name;
    if (name != job->name)
        dc_job_problem(job, file, "left out, because it is of another job (%s, not %s)",
                       name ? name : "unnamed", job->name ? job->name : "unnamed");
    return name == job->name;
}

static bool open_process(const reader *from, const char *file, line first, dc_records *records)
{
    json_t *record = parse(from, first);
    bool opened = false;
    if (dc_number_at(record, "format") > 1)
        dc_job_problem(from->job, file, "is of format %lld; this devcheck reads format 1",
                       (long long)dc_number_at(record, "format"));
    else if (!json_is_object(record))
        dc_job_problem(from->job, file, "damaged: it does not start with a line of JSON in UTF-8");
    else if (!json_object_get(record, "job") || belongs_to_job(from->job, file, record))
        opened = dc_records_open(records, file, record);
    if (records->bad_key)
        dc_job_problem(from->job, file, "damaged: its first line has no right \"%s\"",
                       records->bad_key);
    json_decref(record);
    return opened;
}

typedef struct {
    const char *at; /* the earliest line found */
    const char *key;
    size_t lines;
} damage;

/* Takes the lines between the line break at `start` and `end`, last first. */
static damage take_lines(const reader *from, const char *start, const char *end,
                         dc_records *records)
{
    damage found = {0};
    while (end > start && found.lines < DAMAGED_LINES_MAX) {
        const char *before = memrchr(start, '\n', (size_t)(end - start));
        line text = {before + 1, (size_t)(end - before - 1)};
        end = before;
        if (is_blank(text) || (records->has_totals && is_plainly_totals(text)))
            continue;
        json_t *record = parse(from, text);
        if (!record || !dc_records_take(records, record))
            found = (damage){text.start, record ? records->bad_key : NULL, found.lines + 1};
        json_decref(record);
    }
    return found;
}

static void read_bytes(const reader *from, const char *file, const char *bytes, size_t size)
{
    const char *start = bytes + dc_utf8_mark_length(bytes, size), *end = bytes + size;
    start += strspn(start, " \t\r\n");
    if (start == end) {
        dc_job_problem(from->job, file, "empty: the disk was full, or the process was killed");
        return;
    }
    const char *first_end = memchr(start, '\n', (size_t)(end - start));
    first_end = first_end ? first_end : end;
    dc_records records = {.job = from->job};
    if (!open_process(from, file, (line){start, (size_t)(first_end - start)}, &records))
        return;
    damage found = take_lines(from, first_end, end, &records);
    dc_records_close(&records);
    dc_job_process *process = &from->job->processes.items[from->job->processes.count - 1];
    /* A forked child has no Kokkos to finalise, and has written each finding as it arose. */
    if (found.at || !((process->has_end && records.has_totals) || process->is_forked))
        process->marks |= DC_MARK_INCOMPLETE;
    process->is_damaged = found.at || (process->has_end && !records.has_totals);
    if (process->is_damaged && !found.at)
        dc_job_problem(from->job, file, "damaged: it has an end but no totals");
    else if (found.key)
        dc_job_problem(from->job, file, "damaged: line %zu has no right \"%s\"",
                       line_number(bytes, found.at), found.key);
    else if (found.at)
        dc_job_problem(from->job, file, "damaged: line %zu is cut short or is not JSON",
                       line_number(bytes, found.at));
}

void dc_read_bytes(dc_stored_job *job, const char *file, const char *bytes, size_t size)
{
    job->files++;
    read_bytes(&(reader){job, NULL}, file, bytes, size);
}

static const char *why_unfit(const struct stat *status)
{
    if (S_ISDIR(status->st_mode))
        return "is a directory, not a file";
    if (!S_ISREG(status->st_mode))
        return "is a pipe, socket or device, not a file";
    return (size_t)status->st_size > FILE_MAX ? "oversized: the limit is 64 MiB" : NULL;
}

const char *dc_read_file(int directory, const char *name, size_t *size, const char **why)
{
    static char bytes[FILE_MAX + 1]; /* only the pages that are touched take memory */
    struct stat status;
    *why = fstatat(directory, name, &status, 0) ? strerror(errno) : why_unfit(&status);
    if (*why)
        return NULL;
    int file = openat(directory, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t got = file < 0 ? -1 : 1;
    for (*size = 0; got > 0 && *size<(size_t)status.st_size; *size += got> 0 ? (size_t)got : 0)
        got = read(file, bytes + *size, (size_t)status.st_size - *size);
    *why = got < 0 ? strerror(errno) : NULL;
    if (file >= 0)
        close(file);
    bytes[*size] = '\0';
    return *why ? NULL : bytes;
}

static int compare_names(const void *first, const void *second)
{
    return strverscmp(*(const char *const *)first, *(const char *const *)second);
}

static bool list_files(dc_stored_job *job, DIR *directory, dc_texts *names)
{
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(directory);
        if (!entry)
            return errno == 0;
        if (fnmatch("*.jsonl", entry->d_name, FNM_PERIOD) == 0)
            *DC_APPEND(*names) = dc_job_keep(job, entry->d_name);
    }
}

static void read_files(dc_stored_job *job, int directory, const dc_texts *names)
{
    reader from = {job, calloc(REMEMBERED_LINES, sizeof(remembered_line))};
    DC_EACH (name, *names) {
        dc_progress("reading file %zu of %zu", ++job->files, names->count);
        size_t size;
        const char *why, *bytes = dc_read_file(directory, *name, &size, &why);
        if (bytes)
            read_bytes(&from, *name, bytes, size);
        else
            dc_job_problem(job, *name, "%s", why);
    }
    dc_progress_clear();
    for (size_t i = 0; from.remembered && i < REMEMBERED_LINES; i++) {
        free(from.remembered[i].text);
        json_decref(from.remembered[i].record);
    }
    free(from.remembered);
}

bool dc_read_directory(dc_stored_job *job, const char *directory)
{
    dc_texts names = {0};
    DIR *listing = opendir(directory);
    bool listed = listing && list_files(job, listing, &names);
    if (listed) {
        DC_SORT(names, compare_names);
        read_files(job, dirfd(listing), &names);
    } else {
        dc_say("cannot read the run directory '%s': %s", dc_shown(directory).text, strerror(errno));
    }
    if (listing)
        closedir(listing);
    free(names.items);
    return listed;
}

bool dc_may_be_run(const dc_stored_job *job, const char *directory)
{
    if (job->files > 0 || json_array_size(job->problems) > 0)
        return true;
    DIR *listing = opendir(directory);
    if (!listing)
        return true;
    const struct dirent *entry = readdir(listing);
    while (entry && entry->d_name[0] == '.')
        entry = readdir(listing);
    bool is_empty = !entry;
    closedir(listing);
    if (!is_empty)
        dc_say("'%s' is no run directory: it has neither run.json nor a *.jsonl",
               dc_shown(directory).text);
    return is_empty;
}
