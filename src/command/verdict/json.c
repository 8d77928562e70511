#include "src/command/verdict/json.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "ref/status.h"
#include "src/base/text/escape.h"

json_t *dc_json_text(const char *text)
{
    static const char replacement[] = "\xEF\xBF\xBD";
    if (!text)
        return json_null();
    json_t *string = json_string(text);
    char *mended = string ? NULL : malloc(3 * strlen(text) + 1);
    if (!mended)
        return string;
    char *end = mended;
    while (*text) {
        size_t length = dc_utf8_length(text);
        end = length ? mempcpy(end, text, length) : stpcpy(end, replacement);
        text += length ? length : 1;
    }
    string = json_stringn(mended, (size_t)(end - mended));
    free(mended);
    return string;
}

json_t *dc_json_word(const char *text)
{
    return dc_json_text(text && *text ? text : NULL);
}

json_t *dc_json_format(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return NULL;
    json_t *string = dc_json_text(text);
    free(text);
    return string;
}

const char *dc_text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

const char *dc_text_or_empty(const json_t *object, const char *key)
{
    const char *text = dc_text_at(object, key);
    return text ? text : "";
}

int64_t dc_number_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_integer(value) ? json_integer_value(value) : DC_NONE;
}

json_t *dc_json_number(int64_t number)
{
    return number < 0 ? json_null() : json_integer(number);
}

bool dc_json_save(const json_t *document, const char *path)
{
    if (!path)
        return true;
    FILE *file = dc_output_open(path);
    if (!file)
        return false;
    json_dumpf(document, file, DC_JSON_SAFE | JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    fputc('\n', file);
    return dc_output_close(file, path);
}
