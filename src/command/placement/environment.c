#include "src/command/placement/environment.h"

#include <stdlib.h>
#include <string.h>

#include "src/base/system/file.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"

void dc_environment_unset(dc_environment *environment, const char *name)
{
    size_t length = strcspn(name, "=");
    for (char **entry = environment->entries; *entry; entry++) {
        if (!strncmp(*entry, name, length) && (*entry)[length] == '=') {
            free(*entry);
            *entry = environment->entries[--environment->count];
            environment->entries[environment->count] = NULL;
            return;
        }
    }
}

bool dc_environment_put(dc_environment *environment, const char *entry)
{
    if (!strchr(entry, '=') || !dc_process_affects_placement(entry))
        return true;
    dc_environment_unset(environment, entry);
    char *copy = environment->count < DC_ENVIRONMENT_MAX ? strdup(entry) : NULL;
    if (copy)
        environment->entries[environment->count++] = copy;
    return copy;
}

bool dc_environment_put_all(dc_environment *environment, char *const *entries)
{
    while (*entries && dc_environment_put(environment, *entries))
        entries++;
    return !*entries;
}

void dc_environment_free(dc_environment *environment)
{
    while (environment->count > 0) {
        free(environment->entries[--environment->count]);
        environment->entries[environment->count] = NULL;
    }
}

static void name_line(const char *path, const dc_unread_line *line, const char *consequence)
{
    dc_say("%s, line %zu: %s%s: %s", dc_shown(path).text, line->number, line->why, consequence,
           dc_shown(line->start).text);
}

bool dc_environment_load(const char *path, dc_environment *out)
{
    size_t size;
    char *text = dc_file_load(path, &size);
    if (!text)
        return false;
    dc_reading reading = dc_environment_parse(text, size, out);
    free(text);
    if (reading.fatal.number) {
        name_line(path, &reading.fatal, "");
        return false;
    }
    if (reading.variables == 0) {
        dc_say("'%s' holds no variables; `env >FILE` saves them", dc_shown(path).text);
        return false;
    }
    for (size_t i = 0; i < reading.named_count; i++)
        name_line(path, &reading.named[i], "; passed over");
    if (reading.unread_count > reading.named_count)
        dc_say("%s: %zu more lines passed over", dc_shown(path).text,
               reading.unread_count - reading.named_count);
    return true;
}
