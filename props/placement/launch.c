#include "props/placement/launch.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void launch_add(launch *l, const char *format, ...)
{
    char *word = l->text + l->used;
    size_t room = sizeof l->text - l->used;
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(word, room, format, arguments) + 1;
    va_end(arguments);
    if (size >= room || l->variable_count + l->flag_count == LAUNCH_WORDS)
        return;
    l->used += size;
    if (*word == '-')
        l->flags[l->flag_count++] = word;
    else
        l->variables[l->variable_count++] = word;
}

void launch_add_line(launch *l, const char *line)
{
    for (; *line; line += strspn(line, " ")) {
        char word[2048];
        size_t length = 0;
        for (bool quoted = false; *line && (quoted || *line != ' '); line++) {
            if (*line == '\'')
                quoted = !quoted;
            else if (length + 1 < sizeof word)
                word[length++] = *line;
        }
        word[length] = '\0';
        launch_add(l, "%s", word);
    }
}

dc_process launch_process(const launch *l, uint32_t pid)
{
    return (dc_process){l->variables, l->flags, pid};
}

dc_release release_named(const char *name)
{
    dc_release release;
    if (dc_release_parse(name, &release) != DC_OK)
        abort();
    return release;
}

const char *spell_reasons(const dc_reasons *reasons)
{
    static const char *const words[DC_WHY_LIMIT] = {
        "mask",        "other-mask", "name-taken",    "overridden",  "list",        "skip",
        "id",          "rank",       "no-rank",       "not-by-rank", "random",      "ctest",
        "guard",       "nearest",    "own-gpus",      "read-as",     "cut-short",   "bad-entry",
        "repeat",      "ignored",    "unverified",    "mps",         "chance",      "unreadable",
        "contradicts", "beyond",     "no-device",     "no-gpu",      "named-twice", "crowded",
        "no-group",    "no-claim",   "shared",        "near-miss",   "flat-tiles",  "device-order",
        "container",   "own-choice", "other-setting", "no-such-id"};
    static char text[DC_REASONS_MAX * 128];
    char *end = text;
    *end = '\0';
    for (const dc_reason *r = reasons->list; r < reasons->list + reasons->count; r++) {
        end += sprintf(end, "%s%s", end > text ? " " : "", words[r->why]);
        if (r->setting)
            end += sprintf(end, ":%.*s", (int)(strcspn(r->setting, "=") % 64), r->setting);
        if (r->number)
            end += sprintf(end, ":%d", r->number);
    }
    return text;
}
