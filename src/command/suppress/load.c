#include <string.h>
#include <sys/stat.h>

#include "ref/rules.h"
#include "src/base/system/file.h"
#include "src/base/text/escape.h"
#include "src/base/text/suggest.h"
#include "src/base/text/terminal.h"
#include "src/command/suppress/suppress.h"

#define ENTRIES_MAX 20000

/* Each is given the part of the line that is at fault. */
static const char *const complaints[DC_SUPPRESS_FAULT_LIMIT] = {
    [DC_SUPPRESS_NOT_TEXT] = "this is not text: a NUL follows '%s'",
    [DC_SUPPRESS_BAD_LINE] = "'%s' is neither [RULE] nor KEY = VALUE; a comment begins with #",
    [DC_SUPPRESS_UNKNOWN_RULE] = "there is no rule '%s'",
    [DC_SUPPRESS_UNKNOWN_KEY] = "there is no key '%s'",
    [DC_SUPPRESS_NO_RULE] =
        "'%s' needs a rule above it, such as [default-instance], or [*] for any",
    [DC_SUPPRESS_REPEATED_KEY] = "this entry has a '%s' already; begin another with [RULE]",
    [DC_SUPPRESS_TOO_MANY_KEYS] =
        "this '%s' is one more than the 16 patterns that an entry may have",
    [DC_SUPPRESS_NO_VALUE] =
        "the key has no value; write \"\" for an empty one, and quote one that begins with #",
    [DC_SUPPRESS_BAD_QUOTES] = "%s must end at its closing quote; write \\\" for a quote within",
    [DC_SUPPRESS_BAD_ESCAPE] = "'%s' has a backslash that begins no escape; write \\\\ for one",
    [DC_SUPPRESS_BAD_SITES] = "sites must be a number from 1 to 1000000, not '%s'",
};

static void advise(const dc_suppress_reader *reader, const char *typed, char *message, size_t size)
{
    dc_suggestion suggestion = {.typed = typed};
    for (size_t i = 0; reader->fault == DC_SUPPRESS_UNKNOWN_RULE && i < DC_RULE_LIMIT; i++)
        dc_suggest(&suggestion, dc_rules[i].id);
    for (size_t i = 0; reader->fault == DC_SUPPRESS_UNKNOWN_KEY && i < DC_SUPPRESS_KEY_LIMIT; i++)
        dc_suggest(&suggestion, dc_suppress_key_names[i]);

    if (reader->fault == DC_SUPPRESS_UNKNOWN_KEY && !strcmp(typed, "rule"))
        dc_append(message, size, "; an entry begins with its rule, as in [default-instance]");
    else if (suggestion.best)
        dc_append(message, size, "; did you mean '%s'?", suggestion.best);
    else if (reader->fault == DC_SUPPRESS_UNKNOWN_RULE)
        dc_append(message, size, "; `devcheck rules` lists them");
    else if (reader->fault == DC_SUPPRESS_UNKNOWN_KEY)
        for (size_t i = 0; i < DC_SUPPRESS_KEY_LIMIT; i++)
            dc_append(message, size, i ? ", %s" : "; the keys are %s", dc_suppress_key_names[i]);
}

static void complain(const char *path, const dc_suppress_reader *reader)
{
    char culprit[128], message[1024];
    snprintf(culprit, sizeof culprit, "%.*s", (int)reader->culprit.length, reader->culprit.start);
    snprintf(message, sizeof message, complaints[reader->fault], dc_shown(culprit).text);
    advise(reader, culprit, message, sizeof message);
    dc_say("%s:%zu: %s", dc_shown(path).text, reader->line, message);
}

bool dc_suppressions_load(dc_suppressions *known, const char *path)
{
    size_t size;
    char *text = dc_file_load(path, &size);
    if (!text)
        return false;
    dc_suppression_file *file = DC_APPEND(known->files);
    *file = (dc_suppression_file){path, text, known->entries.count};

    dc_suppress_reader reader = {.rest = {text, size}};
    dc_suppression entry;
    dc_status status;
    while ((status = dc_suppress_read(&reader, &entry)) == DC_OK) {
        if (known->entries.count == ENTRIES_MAX) {
            dc_say("%s:%zu: there is room for only %zu suppressions; a wildcard covers many",
                   dc_shown(path).text, entry.line, known->entries.count);
            return false;
        }
        *DC_APPEND(known->entries) = entry;
        file->entries_end++;
    }
    if (status == DC_ERR_SYNTAX)
        complain(path, &reader);
    return status != DC_ERR_SYNTAX;
}

const dc_suppression_file *dc_suppressions_file_at(const dc_suppressions *known, const char *path)
{
    struct stat wanted, each;
    DC_EACH (file, known->files)
        if (stat(path, &wanted) == 0 && stat(file->path, &each) == 0 &&
            each.st_dev == wanted.st_dev && each.st_ino == wanted.st_ino)
            return file;
    return NULL;
}

void dc_suppressions_free(dc_suppressions *known)
{
    DC_EACH (file, known->files)
        free(file->text);
    free(known->files.items);
    free(known->entries.items);
    *known = (dc_suppressions){0};
}
