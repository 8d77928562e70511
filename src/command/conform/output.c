#include "src/command/conform/output.h"

#include <ctype.h>
#include <fcntl.h>
#include <fts.h>
#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/command/conform/stage.h"

static void read_last_line(const char *directory, const char *name, char line[DC_QUOTE_MAX])
{
    char path[PATH_MAX], tail[4096];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return;
    off_t start = lseek(file, 0, SEEK_END) - (off_t)sizeof tail + 1;
    ssize_t size = pread(file, tail, sizeof tail - 1, start > 0 ? start : 0);
    close(file);
    while (size > 0 && isspace((unsigned char)tail[size - 1]))
        size--;
    tail[size > 0 ? size : 0] = '\0';
    const char *last = strrchr(tail, '\n');
    snprintf(line, DC_QUOTE_MAX, "%.*s", DC_QUOTE_MAX - 1, last ? last + 1 : tail);
}

void dc_output_last_line(const char *directory, char line[DC_QUOTE_MAX])
{
    line[0] = '\0';
    read_last_line(directory, DC_STDERR_NAME, line);
    if (!line[0])
        read_last_line(directory, DC_STDOUT_NAME, line);
}

static void visit_files(const char *directory, void (*visit)(const char *, FILE *, void *),
                        void *context)
{
    FTS *tree = fts_open((char *[]){(char *)directory, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; tree && (entry = fts_read(tree));) {
        FILE *file = entry->fts_info == FTS_F ? fopen(entry->fts_path, "re") : NULL;
        if (file) {
            visit(entry->fts_name, file, context);
            fclose(file);
        }
    }
    if (tree)
        fts_close(tree);
}

static bool has_more(FILE *file)
{
    int next;
    while (isspace(next = getc(file)))
        continue;
    return ungetc(next, file) != EOF;
}

/* These are the parser's limits, not JSON's. */
static bool is_beyond_parser(const json_error_t *error)
{
    enum json_error_code code = json_error_code(error);
    return code == json_error_stack_overflow || code == json_error_numeric_overflow ||
           code == json_error_out_of_memory || code == json_error_null_byte_in_key;
}

static void check_json(const char *name, FILE *file, void *context)
{
    dc_json_survey *survey = context;
    const char *suffix = strrchr(name, '.');
    bool in_lines = suffix && !strcmp(suffix, ".jsonl");
    if (!suffix || (!in_lines && strcmp(suffix, ".json")) || survey->name[0])
        return;
    survey->files++;
    for (bool first = !in_lines; first || has_more(file); first = false) {
        json_error_t error;
        size_t flags = JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
        json_t *document = json_loadf(file, flags, &error);
        if (!document) {
            if (is_beyond_parser(&error))
                return;
            snprintf(survey->name, sizeof survey->name, "%s", name);
            snprintf(survey->error, sizeof survey->error, "byte %ld: %s", ftell(file), error.text);
            return;
        }
        json_decref(document);
    }
}

dc_json_survey dc_output_check_json(const char *directory)
{
    dc_json_survey survey = {0};
    visit_files(directory, check_json, &survey);
    return survey;
}

static void add_mention(dc_mentions *mentions, dc_mention mention)
{
    for (dc_mention *known = mentions->of; known < mentions->of + mentions->count; known++) {
        if (known->seen.number == mention.seen.number &&
            known->seen.called_id == mention.seen.called_id) {
            known->seen.count++;
            return;
        }
    }
    if (mentions->count < DC_COUNT(mentions->of))
        mentions->of[mentions->count++] = mention;
}

/* `device 3`, `Device: 3`, `"device_id": "3"`, `device=0x3` and so on. */
static void find_devices_in_line(const char *line, dc_mentions *mentions)
{
    for (const char *at = line; (at = strcasestr(at, "device"));) {
        bool starts_word = at == line || !(isalnum((unsigned char)at[-1]) || at[-1] == '_');
        at += strlen("device");
        const char *after = at + (*at && strchr(" _-", *at));
        dc_mention mention = {.seen = {.called_id = !strncasecmp(after, "id", 2), .count = 1}};
        const char *number = mention.seen.called_id ? after + 2 : at;
        number += strspn(number, " \t\"':=#");
        if (!starts_word || !isdigit((unsigned char)*number))
            continue;
        char *end;
        mention.seen.number = strtoull(number, &end, strncasecmp(number, "0x", 2) ? 10 : 16);
        if (isalpha((unsigned char)*end) || (*end == '.' && isdigit((unsigned char)end[1])))
            continue; /* a time or a size */
        const char *from = at - line > DC_QUOTE_MAX / 2 ? at - DC_QUOTE_MAX / 2 : line;
        snprintf(mention.line, sizeof mention.line, "%.*s", (int)strcspn(from, "\r\n"), from);
        add_mention(mentions, mention);
    }
}

static void find_devices(const char *name, FILE *file, void *mentions)
{
    (void)name;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0)
        find_devices_in_line(line, mentions);
    free(line);
}

void dc_output_find_devices(const char *directory, dc_mentions *out)
{
    out->count = 0;
    visit_files(directory, find_devices, out);
}
