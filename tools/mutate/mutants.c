/* `mutants FILE` lists the mutants of a C file as NUMBER, LINE and NAME; `mutants FILE NUMBER`
 * prints one. A name has no line number, so that it outlives edits elsewhere in the file:
 *
 *     release_of: while (series->first [> => >=] version)
 *
 * Some do not compile, and are for the caller to drop. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/mutate/tokens.h"

typedef struct {
    const char *text;
    long count, wanted; /* with none wanted, all are listed */
    const token *scope; /* the name of the function, table or macro */
} mutator;

static void list(const mutator *m, const token *first, const char *end, const char *replacement)
{
    const char *line = first->start;
    while (line > m->text && line[-1] != '\n')
        line--;
    line += strspn(line, " ");
    const char *line_end = strchrnul(first->start, '\n');
    const char *shown_end = end < line_end ? end : line_end;
    const char *comment = strstr(shown_end, "/*");
    if (comment && comment < line_end)
        line_end = comment;
    while (line_end > shown_end && strchr(" \\", line_end[-1]))
        line_end--;
    printf("%ld\t%d\t%.*s: %.*s[%.*s => %s]%.*s\n", m->count, first->line, m->scope->length,
           m->scope->start, (int)(first->start - line), line, (int)(shown_end - first->start),
           first->start, replacement, (int)(line_end - shown_end), shown_end);
}

static void replace(mutator *m, const token *first, const token *last, const char *replacement)
{
    const char *end = last->start + last->length;
    if (++m->count == m->wanted)
        printf("%.*s%s%s", (int)(first->start - m->text), m->text, replacement, end);
    else if (m->wanted == 0)
        list(m, first, end, replacement);
}

static void mutate_operator(mutator *m, const token *t)
{
    static const char *const binary[][2] = {
        {"<", "<="},  {"<", ">="},  {"<=", "<"},    {"<=", ">"},    {">", ">="},  {">", "<="},
        {">=", ">"},  {">=", "<"},  {"==", "!="},   {"!=", "=="},   {"&&", "||"}, {"||", "&&"},
        {"+", "-"},   {"-", "+"},   {"*", "/"},     {"/", "*"},     {"%", "/"},   {"<<", ">>"},
        {">>", "<<"}, {"&", "|"},   {"|", "&"},     {"^", "|"},     {"+=", "-="}, {"-=", "+="},
        {"*=", "/="}, {"/=", "*="}, {"<<=", ">>="}, {">>=", "<<="}, {"%=", "/="}, {"&=", "|="},
        {"|=", "&="}, {"^=", "|="}};
    static const char *const others[][2] = {{"++", "--"},
                                            {"--", "++"},
                                            {"!", ""},
                                            {"~", ""},
                                            {"true", "false"},
                                            {"false", "true"},
                                            {"DC_OK", "DC_ERR_RANGE"}};
    /* The layout tells a binary operator from a pointer or a sign: it has a blank on each side. */
    bool spaced = t->start > m->text && t->start[-1] == ' ' && strchr(" \n", t->start[t->length]);
    for (size_t i = 0; spaced && i < sizeof binary / sizeof *binary; i++)
        if (token_is(t, binary[i][0]))
            replace(m, t, t, binary[i][1]);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (token_is(t, others[i][0]))
            replace(m, t, t, others[i][1]);
    if (!spaced && token_is(t, "-"))
        replace(m, t, t, "");
    if (!strncmp(t->start, "DC_ERR_", strlen("DC_ERR_")))
        replace(m, t, t, "DC_OK");
}

/* Whether `t` is the 8 of `char name[8]`, which says how much room there is, not what is done. */
static bool is_array_size(const token *t)
{
    if (!token_is(t - 1, "[") || t[-2].kind != TOKEN_WORD)
        return false;
    const token *before = t - 3;
    if (token_is(before, "*") && before->start[1] != ' ')
        before--;
    return before->kind == TOKEN_WORD && !token_among(before, " return else sizeof ");
}

static void mutate_constant(mutator *m, const token *t)
{
    char text[64], *suffix;
    uint64_t value = t->kind == TOKEN_NUMBER ? strtoull(t->start, &suffix, 0) : 0;
    bool is_integer = t->kind == TOKEN_NUMBER && !strchr(".eE", *suffix);
    for (int step = 1; step >= (is_integer && value == 0 ? 1 : -1); step -= 2) {
        if (is_integer)
            snprintf(text, sizeof text, "%" PRIu64 "%.*s", value + (uint64_t)step,
                     (int)(t->start + t->length - suffix), suffix);
        else
            snprintf(text, sizeof text, "(%.*s %c 1)", t->length, t->start, step > 0 ? '+' : '-');
        replace(m, t, t, text);
    }
}

static bool is_declaration(const token *t)
{
    return t->kind == TOKEN_WORD && !token_is(t, "return") &&
           (t[1].kind == TOKEN_WORD || (token_is(t + 1, "*") && t[1].start[1] != ' ') ||
            (token_is(t + 1, "(") && t->start[t->length] == ' '));
}

/* Deletes each statement of the body that opens at `brace`, but for declarations and the return
 * that ends it. */
static void delete_statements(mutator *m, const token *brace)
{
    const token *end = closing(brace);
    for (const token *t = brace + 1; t < end; t++) {
        if (token_among(t, " if for while switch ")) {
            t = closing(t + 1);
        } else if (token_among(t, " case default ")) {
            while (t < end && !token_is(t, ":"))
                t++;
        } else if (!token_among(t, " { } ; else do ")) {
            const token *last = semicolon_after(t);
            bool ends_body = last + 1 == end && token_among(t, " return break ");
            if (last < end && !is_declaration(t) && !ends_body)
                replace(m, t, last - 1, "");
            t = last;
        }
    }
}

static bool starts_line(const mutator *m, const token *t)
{
    return t->start == m->text || t->start[-1] == '\n';
}

/* The name that the definition beginning at `t` defines. */
static const token *name_of(const token *t)
{
    if (token_is(t, "#"))
        return t + 2;
    while (t[1].kind != TOKEN_END && !token_among(t + 1, " ( [ = { ; "))
        t++;
    return t;
}

static void mutate(mutator *m, const token *tokens)
{
    for (const token *t = tokens; t->kind != TOKEN_END; t++) {
        if (token_among(t, " typedef enum _Static_assert static_assert ") && starts_line(m, t)) {
            t = semicolon_after(t) - 1;
        } else if (starts_line(m, t) && token_is(t, "{")) {
            delete_statements(m, t);
        } else if (starts_line(m, t) && !token_is(t, "}")) {
            m->scope = name_of(t);
        } else if (t->kind == TOKEN_NUMBER || t->kind == TOKEN_CHARACTER) {
            if (!is_array_size(t))
                mutate_constant(m, t);
        } else if (t->kind != TOKEN_STRING) {
            mutate_operator(m, t);
        }
    }
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3)
        errx(2, "usage: mutants FILE [NUMBER]");
    FILE *file = fopen(argv[1], "r");
    char *text = NULL;
    if (!file || getdelim(&text, &(size_t){0}, '\0', file) < 0)
        err(2, "cannot read %s", argv[1]);
    fclose(file);
    token *tokens = tokenize(text);
    mutator m = {text, 0, argc == 3 ? strtol(argv[2], NULL, 10) : 0, tokens};
    mutate(&m, tokens);
    free(tokens - 2);
    free(text);
    if (argc == 3 && (m.wanted < 1 || m.wanted > m.count))
        errx(2, "%s has no mutant '%s'", argv[1], argv[2]);
    return 0;
}
