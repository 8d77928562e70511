#include "ref/suppress/pattern.h"

#include <string.h>

static int hex_digit(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    if (c >= 'a' && c <= 'f')
        return c - 'a' + 10;
    if (c >= 'A' && c <= 'F')
        return c - 'A' + 10;
    return DC_NONE;
}

/* A byte of text as a pattern spells it. */
typedef struct {
    int byte;
    size_t length; /* of the spelling; 0 if it is not valid */
} literal;

static literal literal_at(dc_span pattern, size_t at)
{
    static const char signs[] = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
    const char *rest = pattern.start + at;
    size_t left = pattern.length - at;
    if (rest[0] != '\\')
        return (literal){(unsigned char)rest[0], 1};
    if (left < 2)
        return (literal){0};
    if (rest[1] == 'n')
        return (literal){'\n', 2};
    if (rest[1] == 't')
        return (literal){'\t', 2};
    if (memchr(signs, rest[1], sizeof signs - 1))
        return (literal){rest[1], 2};
    if (rest[1] == 'x' && left >= 4 && hex_digit(rest[2]) != DC_NONE &&
        hex_digit(rest[3]) != DC_NONE)
        return (literal){hex_digit(rest[2]) * 16 + hex_digit(rest[3]), 4};
    return (literal){0};
}

bool dc_pattern_is_valid(dc_span pattern)
{
    for (size_t at = 0; at < pattern.length; at += literal_at(pattern, at).length)
        if (literal_at(pattern, at).length == 0)
            return false;
    return true;
}

static const char *after_character(const char *text)
{
    do
        text++;
    while (((unsigned char)*text & 0xC0) == 0x80); /* UTF-8's continuation bytes */
    return text;
}

/* After a mismatch only the last star needs to take more, so the time is at most the product of the
 * two lengths. */
bool dc_pattern_matches(dc_span pattern, const char *text)
{
    size_t at = 0, after_star = 0;
    const char *star_end = NULL; /* of the text that the last star has taken */
    text = text ? text : "";
    while (at < pattern.length || *text) {
        bool both_go_on = at < pattern.length && *text;
        if (at < pattern.length && pattern.start[at] == '*') {
            after_star = ++at;
            star_end = text;
        } else if (both_go_on && pattern.start[at] == '?') {
            at++;
            text = after_character(text);
        } else if (both_go_on && literal_at(pattern, at).byte == (unsigned char)*text) {
            at += literal_at(pattern, at).length;
            text++;
        } else if (star_end && *star_end) {
            at = after_star;
            text = star_end = after_character(star_end);
        } else {
            return false;
        }
    }
    return true;
}

bool dc_pattern_matches_path(dc_span pattern, const char *path)
{
    while (!dc_pattern_matches(pattern, path)) {
        const char *slash = path ? strchr(path, '/') : NULL;
        if (!slash)
            return false;
        path = slash + 1;
    }
    return true;
}
