#include "src/base/system/proc.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

dc_proc_path dc_proc_path_of(pid_t pid, const char *file)
{
    dc_proc_path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/%s", (int)pid, file);
    return path;
}

/* The fields of proc_pid_stat(5) that follow the name, counted from the state. */
static const char *field(const char *after_name, int index)
{
    for (; index >= 0 && after_name; index--)
        after_name = strchr(after_name + 1, ' ');
    return after_name ? after_name + 1 : "";
}

bool dc_proc_read_status(pid_t pid, dc_proc_status *out)
{
    FILE *file = fopen(dc_proc_path_of(pid, "stat").text, "re");
    if (!file)
        return false;
    char text[1024];
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    const char *name = strchr(text, '('), *end = strrchr(text, ')');
    if (!name || !end || strchr("ZX", *field(end, 0))) {
        errno = ESRCH;
        return false;
    }
    *out = (dc_proc_status){.parent = (pid_t)strtol(field(end, 1), NULL, 10),
                            .started = strtoull(field(end, 19), NULL, 10)};
    snprintf(out->name, sizeof out->name, "%.*s", (int)(end - name - 1), name + 1);
    return true;
}

static char *read_all(FILE *file, size_t *size)
{
    char *bytes = NULL, chunk[4096];
    FILE *copy = open_memstream(&bytes, size);
    for (size_t length; copy && (length = fread(chunk, 1, sizeof chunk, file)) > 0;)
        fwrite(chunk, 1, length, copy);
    if (copy && fclose(copy) == 0 && !ferror(file))
        return bytes;
    free(bytes);
    return NULL;
}

const char **dc_proc_read_words(pid_t pid, const char *file)
{
    FILE *stream = fopen(dc_proc_path_of(pid, file).text, "re");
    if (!stream)
        return NULL;
    size_t size, count = 0;
    char *bytes = read_all(stream, &size);
    fclose(stream);
    if (!bytes)
        return NULL;
    for (size_t i = 0; i < size; i += strlen(bytes + i) + 1)
        count++;
    const char **words = malloc((count + 1) * sizeof *words + size + 1);
    if (words) {
        const char *word = memcpy(words + count + 1, bytes, size + 1);
        for (size_t i = 0; i < count; i++, word += strlen(word) + 1)
            words[i] = word;
        words[count] = NULL;
    }
    free(bytes);
    return words;
}
