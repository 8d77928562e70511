#include "src/inprocess/checker/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdalign.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "src/base/system/notice.h"
#include "src/base/system/path.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"
#include "src/inprocess/checker/lock.h"
#include "src/inprocess/checker/stacks.h"

/* It lives in the memory of its own records, past their end. */
typedef struct queued {
    struct queued *next;
    dc_records records;
    dc_write_kind kind;
} queued;

typedef struct {
    char path[PATH_MAX];
    bool is_usable;
} output;

static queued *_Atomic newest;
static atomic_bool is_opening, is_open, has_dropped;
static dc_lock writing; /* guards the rest */
static output file, trace;
static const char *job;
static uint64_t lines, finding_lines, lines_at_end;
static bool is_ended;

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void give_up(output *to, const char *path)
{
    const char *why = strerror(errno);
    to->is_usable = false;
    dc_say("cannot write '%s': %s; %s", dc_shown(path).text, why,
           to == &file ? "this process's report will be incomplete" : "the trace ends here");
    if (to == &file)
        dc_notice_send(job, DC_NOTICE_LOST, base_name(file.path), why);
}

/* With O_APPEND from the start, by which Lustre gives a file one stripe. */
static bool create(const char *path)
{
    int descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return descriptor >= 0 && close(descriptor) == 0;
}

static bool create_numbered(const char *directory, const char *host, int number)
{
    char path[PATH_MAX + 1] = ""; /* one that is cut off is still too long */
    DC_APPEND_TO(path, "%s/%s.%ld.%d.jsonl", directory, host, (long)getpid(), number);
    if (!dc_path_absolute(path, file.path))
        return false;
    return create(file.path) ||
           (errno == ENOENT && dc_path_make_directories(directory) && create(file.path));
}

static void create_file(const char *directory)
{
    struct utsname system = {0};
    uname(&system);
    for (char *slash = system.nodename; (slash = strchr(slash, '/'));)
        *slash = '_';
    /* Containers and reused process ids give several processes one name. */
    int number = 0;
    do
        file.is_usable = create_numbered(directory, system.nodename, number++);
    while (!file.is_usable && errno == EEXIST);
    if (file.is_usable) {
        dc_notice_send(job, DC_NOTICE_OPENED, base_name(file.path), NULL);
        return;
    }
    /* An empty file needs no descriptor, and tells the report that a process is lost. */
    int cause = errno;
    if (cause != ENAMETOOLONG)
        mknod(file.path, S_IFREG | 0666, 0);
    errno = cause;
    give_up(&file, directory);
}

static void create_trace(void)
{
    memcpy(trace.path, file.path, sizeof trace.path);
    memcpy(trace.path + strlen(trace.path) - strlen("jsonl"), "trace", sizeof "trace");
    trace.is_usable = create(trace.path);
    if (!trace.is_usable)
        give_up(&trace, trace.path);
}

/* The file is open only meanwhile: the application may close or reuse any descriptor that we kept,
 * and a network file system shows other nodes what was written at the close. */
static void append(output *to, const dc_records *records)
{
    errno = ENOMEM;
    if (to->is_usable && records->failed)
        give_up(to, to->path);
    if (!to->is_usable || records->length == 0)
        return;
    int descriptor = open(to->path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor < 0 || !dc_write_all(descriptor, records->bytes, records->length))
        give_up(to, to->path);
    if (descriptor >= 0 && close(descriptor) != 0 && to->is_usable)
        give_up(to, to->path);
}

static void append_and_count(dc_records records)
{
    static const char finding[] = "{\"record\":\"finding\"";
    append(&file, &records);
    for (size_t at = 0; at < records.length && !records.failed; lines++) {
        const char *line = records.bytes + at;
        finding_lines += !strncmp(line, finding, strlen(finding));
        at += strcspn(line, "\n") + 1;
    }
    dc_record_free(&records);
}

static void append_end(void)
{
    dc_records end = {.failed = has_dropped};
    dc_record_begin(&end, "end");
    dc_record_count(&end, "lines", lines);
    dc_record_count(&end, "findings", finding_lines);
    dc_record_end(&end);
    append_and_count(end);
    lines_at_end = lines;
}

static void write_one(queued item)
{
    if (item.kind == DC_WRITE_TRACE) {
        append(&trace, &item.records);
        dc_record_free(&item.records);
        return;
    }
    dc_records stacks = {0};
    dc_stacks_record_new(&stacks);
    append_and_count(stacks);
    append_and_count(item.records);
    if (item.kind != DC_WRITE_RECORDS)
        is_ended = item.kind == DC_WRITE_LAST;
}

static void write_queue(void)
{
    queued *oldest = NULL;
    for (queued *item = atomic_exchange(&newest, NULL), *next; item; item = next) {
        next = item->next;
        item->next = oldest;
        oldest = item;
    }
    while (oldest) {
        queued item = *oldest;
        oldest = item.next;
        write_one(item);
    }
    if (is_ended && lines != lines_at_end)
        append_end();
}

void dc_writer_open(const dc_checker_settings *settings, bool has_trace, dc_first_line *compose)
{
    is_opening = true;
    job = *settings->job ? settings->job : NULL;
    create_file(settings->out);
    if (has_trace && file.is_usable)
        create_trace();
    dc_records first = {0};
    compose(&first, trace.is_usable ? base_name(trace.path) : NULL);
    append_and_count(first);
    is_open = true;
    is_opening = false;
}

void dc_writer_queue(dc_records *records, dc_write_kind kind)
{
    if (records->length == 0 && !records->failed)
        return;
    dc_record_reserve(records, sizeof(queued) + alignof(queued));
    if (records->failed) {
        has_dropped |= kind != DC_WRITE_TRACE;
        dc_record_free(records);
        return;
    }
    size_t place = (records->length / alignof(queued) + 1) * alignof(queued);
    queued *item = (queued *)(void *)(records->bytes + place);
    *item = (queued){newest, *records, kind};
    *records = (dc_records){0};
    while (!atomic_compare_exchange_weak(&newest, &item->next, item))
        continue;
}

void dc_writer_flush(void)
{
    /* Whoever lets go of the lock looks again, for what was queued meanwhile. */
    while (is_open && newest && dc_lock_try(&writing, &writing)) {
        write_queue();
        atomic_store(&writing.holder, NULL);
    }
}

void dc_writer_drain(void)
{
    /* The other thread has its signals blocked, so it ends when its file system lets it. */
    unsigned steps = 0;
    for (dc_writer_flush(); is_opening || writing.holder || (is_open && newest); dc_writer_flush())
        if (!dc_lock_wait(&steps) && is_opening)
            return; /* it may be waiting for the loader's lock, and this thread may hold that */
}

void dc_writer_reset(void)
{
    newest = NULL;
    is_opening = is_open = has_dropped = is_ended = file.is_usable = trace.is_usable = false;
    lines = finding_lines = lines_at_end = 0;
    dc_lock_release(&writing);
}
