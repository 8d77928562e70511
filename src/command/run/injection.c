#include "src/command/run/injection.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "ref/status.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"
#include "src/command/memory/pool.h"
#include "src/command/run/word.h"

#define SCRIPT_MAX 65536

static bool continues_name(char c)
{
    return isalnum((unsigned char)c) || (c && strchr("_-./", c));
}

/* As a whole word or the end of a path, and not in a comment. */
static bool mentions(const char *text, const char *program)
{
    bool in_comment = false;
    for (const char *at = text; *at; at++) {
        bool starts_word = at == text || at[-1] == '/' || !continues_name(at[-1]);
        const char *rest = starts_word && !in_comment ? dc_word_after(at, program) : NULL;
        if (rest && !continues_name(*rest))
            return true;
        if (*at == '\n')
            in_comment = false;
        else if (*at == '#' && (at == text || isspace((unsigned char)at[-1])))
            in_comment = true;
    }
    return false;
}

static bool script_mentions(const char *path, const char *program)
{
    static char text[SCRIPT_MAX + 1];
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    text[fread(text, 1, SCRIPT_MAX, file)] = '\0';
    fclose(file);
    const char *extension = strrchr(path, '.');
    return (dc_word_after(text, "#!") || (extension && !strcmp(extension, ".sh"))) &&
           mentions(text, program);
}

static const char *find_refuser(const dc_injection_variable *variable, char *const *words)
{
    for (size_t i = 0; i < DC_COUNT(variable->refused_by) && variable->refused_by[i]; i++)
        for (char *const *word = words; *word; word++)
            if (mentions(*word, variable->refused_by[i]) ||
                script_mentions(*word, variable->refused_by[i]))
                return variable->refused_by[i];
    return NULL;
}

/* Another installation's checker counts too. It would report each rank a second time. */
static bool is_ours(const dc_injection_variable *variable, const char *entry, const char *ours)
{
    if (variable->value)
        return !strcmp(entry, ours);
    const char *rest = dc_word_after(basename(entry), basename(ours));
    return rest && (!*rest || !strcmp(rest, "\""));
}

static void set_single(const dc_injection_variable *variable, const char *ours)
{
    const char *theirs = getenv(variable->name);
    if (theirs && *theirs && !is_ours(variable, theirs, ours)) {
        if (!variable->moved_to)
            return;
        setenv(variable->moved_to, theirs, 1);
    }
    setenv(variable->name, ours, 1);
}

static size_t entry_length(const dc_injection_variable *variable, const char *list)
{
    bool is_quoted = false;
    size_t length = 0;
    for (; list[length] && (is_quoted || list[length] != variable->separator); length++) {
        if (variable->has_quotes && list[length] == '"')
            is_quoted = !is_quoted;
        else if (variable->has_quotes && list[length] == '\\' && list[length + 1])
            length++;
    }
    return length;
}

static void write_ours(FILE *list, const dc_injection_variable *variable, const char *ours)
{
    const char *quote = variable->has_quotes && strchr(ours, variable->separator) ? "\"" : "";
    fputs(quote, list);
    for (; *ours; ours++)
        fprintf(list, "%s%c", variable->has_quotes && strchr("\"\\", *ours) ? "\\" : "", *ours);
    fputs(quote, list);
}

static void set_in_list(const dc_injection_variable *variable, const char *ours)
{
    char *result = NULL;
    size_t size;
    FILE *list = dc_memory_or_stop(open_memstream(&result, &size));
    if (!variable->is_last)
        write_ours(list, variable, ours);
    for (const char *theirs = getenv(variable->name); theirs && *theirs;) {
        size_t length = entry_length(variable, theirs);
        char *entry = dc_word_format("%.*s", (int)length, theirs);
        if (length > 0 && !is_ours(variable, entry, ours))
            fprintf(list, "%.*s%s", ftell(list) > 0, &variable->separator, entry);
        free(entry);
        theirs += length + (theirs[length] != '\0');
    }
    if (variable->is_last) {
        fprintf(list, "%.*s", ftell(list) > 0, &variable->separator);
        write_ours(list, variable, ours);
    }
    dc_word_export(variable->name, dc_memory_or_stop(fclose(list) == 0 ? result : NULL));
}

void dc_injection_set(const dc_injection_variable *variable, const char *checker,
                      char *const *words)
{
    const char *ours = variable->value ? variable->value : checker;
    const char *refuser = find_refuser(variable, words);
    if (refuser)
        dc_say("%s does not start with %s set, so GPU work without Kokkos will not be seen",
               refuser, variable->name);
    else if (!variable->separator)
        set_single(variable, ours);
    else if (variable->has_quotes || !strchr(ours, variable->separator))
        set_in_list(variable, ours);
    else
        dc_say("%s cannot name '%s', because of the '%c'; move the installation", variable->name,
               dc_shown(ours).text, variable->separator);
}

void dc_injection_prepare(const char *checker, char *const *words)
{
    for (const dc_runtime *row = dc_runtimes; row < dc_runtimes + dc_runtime_count; row++)
        for (size_t i = 0;
             row->witness_calls && i < DC_COUNT(row->injection) && row->injection[i].name; i++)
            dc_injection_set(&row->injection[i], checker, words);
}
