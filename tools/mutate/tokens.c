#include "tools/mutate/tokens.h"

#include <ctype.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool token_is(const token *t, const char *spelling)
{
    return (size_t)t->length == strlen(spelling) && !strncmp(t->start, spelling, (size_t)t->length);
}

bool token_among(const token *t, const char *spellings)
{
    char padded[64];
    snprintf(padded, sizeof padded, " %.*s ", t->length, t->start);
    return strstr(spellings, padded);
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static const char *past_quoted(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote)
        at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at != '\0');
}

static const char *past_number(const char *at)
{
    while (is_word_character(*at) || *at == '.' ||
           ((*at == '-' || *at == '+') && tolower((unsigned char)at[-1]) == 'e'))
        at++;
    return at;
}

static token read_token(const char *at)
{
    static const char operators[] =
        " <<= >>= ... -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ## ";
    token t = {TOKEN_PUNCTUATION, at, 0, 0};
    if (isdigit((unsigned char)*at)) {
        t.kind = TOKEN_NUMBER;
        t.length = (int)(past_number(at) - at);
    } else if (*at == '"' || *at == '\'') {
        t.kind = *at == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
        t.length = (int)(past_quoted(at) - at);
    } else if (is_word_character(*at)) {
        t.kind = TOKEN_WORD;
        while (is_word_character(at[t.length]))
            t.length++;
    } else {
        t.length = (int)strnlen(at, 3);
        while (t.length > 1 && (memchr(at, ' ', (size_t)t.length) || !token_among(&t, operators)))
            t.length--;
    }
    return t;
}

/* Past a blank, a comment or a directive other than #define; `at` itself if it is none of them. */
static const char *past_filler(const char *at, bool in_macro)
{
    if (!strncmp(at, "/*", 2)) {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : strchr(at, '\0');
    }
    if (!strncmp(at, "//", 2) || (*at == '#' && !in_macro && strncmp(at, "#define", 7)))
        return strchrnul(at, '\n');
    return !strncmp(at, "\\\n", 2) ? at + 2 : at + !!isspace((unsigned char)*at);
}

token *tokenize(const char *text)
{
    token *all = calloc(strlen(text) + 3, sizeof *all);
    if (!all)
        err(2, "tokenize");
    const token end = {TOKEN_END, "", 0, 0};
    all[0] = all[1] = end;
    token *next = all + 2;
    int line = 1;
    bool in_macro = false;
    for (const char *at = text, *past; *at; at = past) {
        in_macro &= *at != '\n';
        past = past_filler(at, in_macro);
        if (past == at) {
            in_macro |= *at == '#';
            *next = read_token(at);
            next->line = line;
            past += next++->length;
        }
        for (; at < past; at++)
            line += *at == '\n';
    }
    *next = end;
    return all + 2;
}

const token *closing(const token *t)
{
    for (int depth = 0; t[1].kind != TOKEN_END; t++) {
        depth += token_among(t, " ( [ { ") - token_among(t, " ) ] } ");
        if (depth == 0)
            break;
    }
    return t;
}

const token *semicolon_after(const token *t)
{
    while (t->kind != TOKEN_END && !token_is(t, ";"))
        t = closing(t) + 1;
    return t;
}
