#include "src/inprocess/checker/record.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/system/path.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"

static void give_up(dc_record_file *file, const char *path)
{
    dc_say("cannot write '%s': %s; this process's report will be incomplete", dc_shown(path).text,
           strerror(errno));
    file->usable = false;
}

static int create_numbered(dc_record_file *file, const char *directory, const char *host, int n)
{
    char path[PATH_MAX + 1] = ""; /* one that is cut off is still too long */
    DC_APPEND_TO(path, "%s/%s.%ld.%d.jsonl", directory, host, (long)getpid(), n);
    if (!dc_path_absolute(path, file->path))
        return -1;
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    int descriptor = open(file->path, flags, 0666);
    if (descriptor >= 0 || errno != ENOENT)
        return descriptor;
    return dc_path_make_directories(directory) ? open(file->path, flags, 0666) : -1;
}

void dc_record_create(dc_record_file *file, const char *directory, const char *host)
{
    char name[128];
    snprintf(name, sizeof name, "%s", host);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '_';
    /* Containers and reused process ids give several processes one name. */
    int descriptor, n = 0;
    do
        descriptor = create_numbered(file, directory, name, n++);
    while (descriptor < 0 && errno == EEXIST);
    file->length = 0;
    file->usable = descriptor >= 0;
    if (file->usable) {
        close(descriptor);
        return;
    }
    give_up(file, directory);
    /* An empty file needs no descriptor, and tells the report that a process is lost. */
    if (errno != ENAMETOOLONG)
        mknod(file->path, S_IFREG | 0666, 0);
}

/* The file is open only meanwhile: the application may close or reuse any descriptor that we kept,
 * and a network file system shows other nodes what was written at the close. */
void dc_record_flush(dc_record_file *file)
{
    int callers_errno = errno;
    if (file->usable && file->length > 0) {
        int descriptor = open(file->path, O_WRONLY | O_APPEND | O_CLOEXEC);
        if (descriptor < 0 || !dc_write_all(descriptor, file->pending, file->length))
            give_up(file, file->path);
        if (descriptor >= 0 && close(descriptor) != 0 && file->usable)
            give_up(file, file->path);
    }
    file->length = 0;
    errno = callers_errno;
}

/* `piece` is short. */
static void put(dc_record_file *file, const char *piece)
{
    size_t length = strlen(piece);
    if (file->length + length > sizeof file->pending)
        dc_record_flush(file);
    memcpy(file->pending + file->length, piece, length);
    file->length += length;
}

static void put_string(dc_record_file *file, const char *text)
{
    char piece[DC_ESCAPE_MAX];
    put(file, "\"");
    while (*text) {
        dc_escape_next(DC_FOR_JSON, &text, piece);
        put(file, piece);
    }
    put(file, "\"");
}

static void put_value(dc_record_file *file, const char *key, const char *literal)
{
    if (file->needs_comma)
        put(file, ",");
    if (key) {
        put_string(file, key);
        put(file, ":");
    }
    put(file, literal);
    file->needs_comma = true;
}

void dc_record_text(dc_record_file *file, const char *key, const char *text)
{
    put_value(file, key, text ? "" : "null");
    if (text)
        put_string(file, text);
}

void dc_record_count(dc_record_file *file, const char *key, uint64_t count)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, count & INT64_MAX); /* as JSON readers can hold */
    put_value(file, key, digits);
}

void dc_record_maybe(dc_record_file *file, const char *key, int64_t number)
{
    if (number < 0)
        put_value(file, key, "null");
    else
        dc_record_count(file, key, (uint64_t)number);
}

void dc_record_flag(dc_record_file *file, const char *key, bool flag)
{
    put_value(file, key, flag ? "true" : "false");
}

void dc_record_open(dc_record_file *file, const char *key, char bracket)
{
    put_value(file, key, (char[]){bracket, '\0'});
    file->needs_comma = false;
}

void dc_record_close(dc_record_file *file, char bracket)
{
    put(file, (char[]){bracket, '\0'});
    file->needs_comma = true;
}

void dc_record_begin(dc_record_file *file, const char *kind)
{
    file->needs_comma = false;
    dc_record_open(file, NULL, '{');
    dc_record_text(file, "record", kind);
}

void dc_record_end(dc_record_file *file)
{
    put(file, "}\n");
}
