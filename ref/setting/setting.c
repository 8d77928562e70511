#include "ref/setting.h"

#include <string.h>

dc_span dc_setting_trim(const char *text)
{
    static const char blanks[] = " \t\r\n";
    text += strspn(text, blanks);
    size_t length = strlen(text);
    while (length > 0 && strchr(blanks, text[length - 1]))
        length--;
    return (dc_span){text, length};
}

/* Not tolower(), which obeys the application's locale. */
static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool dc_setting_is(dc_span span, const char *word)
{
    if (span.length != strlen(word))
        return false;
    for (size_t i = 0; i < span.length; i++)
        if (lower(span.start[i]) != word[i])
            return false;
    return true;
}

dc_status dc_setting_switch(const char *text, bool *out)
{
    static const char *const words[] = {"false", "true", "off", "on", "no", "yes", ""};
    for (size_t i = 0; i < DC_COUNT(words); i++) {
        if (dc_setting_is(dc_setting_trim(text), words[i])) {
            *out = i % 2;
            return DC_OK;
        }
    }
    int64_t number;
    dc_status status = dc_setting_integer(text, -INT64_MAX, INT64_MAX, &number);
    if (status == DC_OK)
        *out = number != 0;
    return status;
}

dc_status dc_setting_integer(const char *text, int64_t min, int64_t max, int64_t *out)
{
    static const char digits[] = "0123456789abcdef";
    dc_span span = dc_setting_trim(text);
    const char *next = span.start, *end = span.start + span.length;
    bool negative = *next == '-';
    next += negative || *next == '+';
    bool hexadecimal = next[0] == '0' && lower(next[1]) == 'x';
    next += hexadecimal ? 2 : 0;
    if (next == end)
        return DC_ERR_SYNTAX;

    int64_t base = hexadecimal ? 16 : 10, value = 0;
    bool too_large = false;
    for (; next < end; next++) {
        const char *digit = memchr(digits, lower(*next), (size_t)base);
        if (!digit)
            return DC_ERR_SYNTAX;
        if (value > (INT64_MAX - (digit - digits)) / base)
            too_large = true;
        else
            value = value * base + (digit - digits);
    }
    value = negative ? -value : value;
    if (too_large || value < min || value > max)
        return DC_ERR_RANGE;
    *out = value;
    return DC_OK;
}
