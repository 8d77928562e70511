#include "src/base/system/file.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"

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

/* Takes over `bytes`. NULL, after a message, if they are not what their mark says. */
static char *from_utf16(const char *path, char *bytes, size_t *size)
{
    size_t left = *size, room = 2 * left;
    char *text = malloc(room + 1), *in = bytes, *out = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool is_open = (intptr_t)converter != -1;
    if (text && is_open && iconv(converter, &in, &left, &out, &room) != (size_t)-1) {
        *size = (size_t)(out - text);
    } else {
        dc_say("cannot read '%s' as UTF-16 at byte %zu: %s", dc_shown(path).text, *size - left,
               strerror(errno));
        free(text);
        text = NULL;
    }
    if (is_open)
        iconv_close(converter);
    free(bytes);
    return text;
}

char *dc_file_load(const char *path, size_t *size)
{
    size_t length;
    char *text = dc_file_read(path, &length);
    if (text && (!strncmp(text, "\xff\xfe", 2) || !strncmp(text, "\xfe\xff", 2)))
        text = from_utf16(path, text, &length);
    if (!text)
        return NULL;
    /* `env -0` has no lines; a carriage return there belongs to a value. */
    bool has_lines = !memchr(text, '\0', length);
    *size = 0;
    for (size_t i = dc_utf8_mark_length(text, length); i < length; i++) {
        if (text[i] != '\r' || !has_lines)
            text[(*size)++] = text[i];
        else if (i + 1 == length || text[i + 1] != '\n')
            text[(*size)++] = '\n';
    }
    text[*size] = '\0';
    char *fitted = realloc(text, *size + 1);
    return fitted ? fitted : text;
}
