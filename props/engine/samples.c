#include "props/engine/samples.h"

#include <ctype.h>
#include <dirent.h>
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void add(dc_tape_list *list, const void *bytes, size_t size, const char *origin)
{
    uint8_t *copy = malloc(size + 1);
    list->tapes = reallocarray(list->tapes, list->count + 1, sizeof *list->tapes);
    list->origins = reallocarray(list->origins, list->count + 1, sizeof *list->origins);
    if (!copy || !list->tapes || !list->origins)
        err(2, "%s", origin);
    list->tapes[list->count] = (dc_tape){memcpy(copy, bytes, size), size, 0};
    list->origins[list->count++] = strdup(origin);
}

void dc_tapes_free(dc_tape_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free((void *)list->tapes[i].bytes);
        free(list->origins[i]);
    }
    free(list->tapes);
    free(list->origins);
    *list = (dc_tape_list){0};
}

static bool load_file(dc_tape_list *list, const char *path)
{
    static uint8_t bytes[DC_TAPE_MAX + 1];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    bool readable = file && !ferror(file);
    if (!readable)
        warn("cannot read %s", path);
    else if (size > DC_TAPE_MAX)
        warnx("%s is longer than a tape can be, %zu bytes", path, DC_TAPE_MAX);
    else
        add(list, bytes, size, path);
    if (file)
        fclose(file);
    return readable && size <= DC_TAPE_MAX;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

bool dc_tapes_load(dc_tape_list *list, const char *path)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, alphasort);
    if (count < 0)
        return load_file(list, path);
    bool loaded = true;
    for (int i = 0; i < count; i++) {
        char *file;
        if (asprintf(&file, "%s/%s", path, entries[i]->d_name) < 0)
            err(2, "%s", path);
        loaded &= load_file(list, file);
        free(file);
        free(entries[i]);
    }
    free(entries);
    return loaded;
}

static bool read_hex_byte(const char *text, char *out)
{
    if (!isxdigit((unsigned char)text[0]) || !isxdigit((unsigned char)text[1]))
        return false;
    *out = (char)strtol((char[]){text[0], text[1], '\0'}, NULL, 16);
    return true;
}

bool dc_tapes_add_hex(dc_tape_list *list, const char *hex)
{
    char *bytes = strdup(hex);
    size_t size = 0;
    while (bytes && read_hex_byte(hex + 2 * size, &bytes[size]))
        size++;
    bool whole = bytes && !hex[2 * size];
    if (whole)
        add(list, bytes, size, "the given tape");
    else
        warnx("'%s' is not a tape: write two hexadecimal digits for each byte", hex);
    free(bytes);
    return whole;
}

/* [name=]"text", with the escapes \\, \" and \xNN. Unescapes in place. */
static bool add_token(dc_tape_list *list, char *line, const char *path)
{
    char *open = strchr(line, '"'), *close = strrchr(line, '"');
    if (open == close)
        return false;
    size_t size = 0;
    for (const char *at = open + 1; at < close; size++) {
        if (*at != '\\') {
            line[size] = *at++;
        } else if (at[1] == '\\' || (at[1] == '"' && at + 1 < close)) {
            line[size] = at[1];
            at += 2;
        } else if (at[1] == 'x' && read_hex_byte(at + 2, &line[size])) {
            at += 4;
        } else {
            return false;
        }
    }
    add(list, line, size, path);
    return size > 0;
}

bool dc_tapes_load_dictionary(dc_tape_list *list, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file) {
        warn("cannot read %s", path);
        return false;
    }
    char *line = NULL;
    size_t capacity = 0, number = 0;
    bool sound = true;
    while (sound && getline(&line, &capacity, file) >= 0) {
        char first = line[strspn(line, " \t\r\n")];
        number++;
        sound = !first || first == '#' || add_token(list, line, path);
    }
    if (!sound)
        warnx("%s:%zu: expected \"text\", with only \\\\, \\\" and \\xNN as escapes", path, number);
    free(line);
    fclose(file);
    return sound;
}

char *dc_tape_save(dc_tape tape, const char *directory)
{
    uint64_t hash = 0xcbf29ce484222325u; /* FNV-1a */
    for (size_t i = 0; i < tape.size; i++)
        hash = (hash ^ tape.bytes[i]) * 0x100000001b3u;
    char *path;
    if (asprintf(&path, "%s/%016" PRIx64, directory, hash) < 0)
        err(2, "%s", directory);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0777); /* fopen says so if it matters */
    }
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(tape.bytes, 1, tape.size, file) == tape.size;
    if (file && fclose(file) == 0 && written)
        return path;
    warn("cannot write %s", path);
    free(path);
    return NULL;
}
