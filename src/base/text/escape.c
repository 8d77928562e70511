#include "src/base/text/escape.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static size_t decode_utf8(const char *text, uint32_t *out)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *out = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return 0;
    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3Fu);
    }
    if (code < smallest[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return 0;
    *out = code;
    return length;
}

size_t dc_utf8_length(const char *text)
{
    uint32_t code;
    return decode_utf8(text, &code);
}

size_t dc_utf8_mark_length(const char *bytes, size_t size)
{
    return size >= 3 && !memcmp(bytes, "\xEF\xBB\xBF", 3) ? 3 : 0;
}

/* With the line separators, the marks that reorder what follows them, and the two characters that
 * XML cannot hold. */
static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xFFFE || code == 0xFFFF;
}

void dc_escape_next(dc_escaping target, const char **text, char out[DC_ESCAPE_MAX])
{
    uint32_t code;
    size_t length = decode_utf8(*text, &code);
    bool json = target == DC_FOR_JSON;
    if (!length) {
        snprintf(out, DC_ESCAPE_MAX, json ? "\\u%04x" : "\\x%02x", json ? 0xFFFD : code);
    } else if (code == '\n' || code == '\t') {
        snprintf(out, DC_ESCAPE_MAX, "\\%c", code == '\n' ? 'n' : 't');
    } else if (is_control(code)) {
        snprintf(out, DC_ESCAPE_MAX, json || length > 1 ? "\\u%04x" : "\\x%02x", code);
    } else if (json && (code == '"' || code == '\\')) {
        snprintf(out, DC_ESCAPE_MAX, "\\%c", (int)code);
    } else if (target == DC_FOR_HTML && length == 1 && strchr("<>&\"'", (int)code)) {
        snprintf(out, DC_ESCAPE_MAX, "&#%u;", code);
    } else {
        memcpy(out, *text, length);
        out[length] = '\0';
    }
    *text += length ? length : 1;
}

void dc_escape_print(FILE *stream, dc_escaping target, const char *text)
{
    char piece[DC_ESCAPE_MAX];
    while (*text) {
        dc_escape_next(target, &text, piece);
        fputs(piece, stream);
    }
}

bool dc_escape_is_plain(const char *text)
{
    while (*text) {
        uint32_t code;
        size_t length = decode_utf8(text, &code);
        if (!length || (is_control(code) && code != '\n' && code != '\t'))
            return false;
        text += length;
    }
    return true;
}

dc_shown_text dc_shown(const char *text)
{
    dc_shown_text shown = {""};
    char *end = shown.text;
    const char *limit = shown.text + sizeof shown.text - DC_ESCAPE_MAX - sizeof "...";
    for (; text && *text && end < limit; end += strlen(end))
        dc_escape_next(DC_FOR_TERMINAL, &text, end);
    if (text && *text)
        memcpy(end, "...", sizeof "...");
    return shown;
}
