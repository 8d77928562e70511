#include "src/base/system/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"

static size_t drop_mark(char *text, size_t size)
{
    size_t mark = dc_utf8_mark_length(text, size);
    if (mark) {
        memmove(text, text + mark, size - mark);
        return size - mark;
    }
    bool big_endian = !strncmp(text, "\xfe\xff", 2);
    if (!big_endian && strncmp(text, "\xff\xfe", 2))
        return size;
    size_t length = 0;
    for (size_t i = 2; i + 1 < size; i += 2) {
        char low = text[i + big_endian], high = text[i + !big_endian];
        text[length++] = (char)(high || low & 0x80 ? '?' : low);
    }
    return length;
}

static size_t unify_line_ends(char *text, size_t size)
{
    size_t length = 0;
    bool has_line_feeds = memchr(text, '\n', size);
    for (size_t i = 0; i < size; i++) {
        if (text[i] != '\r')
            text[length++] = text[i];
        else if (!has_line_feeds)
            text[length++] = '\n';
    }
    return length;
}

char *dc_file_read(const char *path, size_t *size)
{
    FILE *file = strcmp(path, "-") ? fopen(path, "rb") : stdin;
    char *text = file ? malloc(DC_FILE_MAX + 2) : NULL;
    size_t length = text ? fread(text, 1, DC_FILE_MAX + 1, file) : 0;
    bool failed = !text || ferror(file);
    if (failed)
        dc_say("cannot read '%s': %s", dc_shown(path).text, strerror(errno));
    else if (length > DC_FILE_MAX)
        dc_say("'%s' is larger than the limit of %d MiB", dc_shown(path).text, DC_FILE_MAX >> 20);
    if (file && file != stdin)
        fclose(file);
    if (failed || length > DC_FILE_MAX) {
        free(text);
        return NULL;
    }
    text[ *size = length] = '\0';
    return text;
}

char *dc_file_load(const char *path, size_t *size)
{
    size_t length;
    char *text = dc_file_read(path, &length);
    if (!text)
        return NULL;
    length = drop_mark(text, length);
    /* `env -0` has no line ends; a carriage return there belongs to a value. */
    *size = memchr(text, '\0', length) ? length : unify_line_ends(text, length);
    text[*size] = '\0';
    char *fitted = realloc(text, *size + 1);
    return fitted ? fitted : text;
}
