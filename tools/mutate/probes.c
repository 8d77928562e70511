/* `probes FILE PREFIX LINE...` prints a C file that makes the directory PREFIXLINE when it comes to
 * the statement on a LINE, and PREFIX0 when it enters any function. A line with no statement gets
 * no probe. Unlike a coverage counter, the mark outlasts a process that is killed or replaced, and
 * costs no allocation or open that a test might count or fail. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "tools/mutate/tokens.h"

/* It includes nothing, since the file may begin by defining feature macros. */
static const char prelude[] =
    "int dc_probe_mkdir(const char *, unsigned) __asm__(\"mkdir\");\n"
    "int *dc_probe_errno(void) __asm__(\"__errno_location\");\n"
    "#pragma GCC diagnostic ignored \"-Wdangling-else\"\n"
    "#pragma GCC diagnostic ignored \"-Wmisleading-indentation\"\n"
    "#pragma GCC diagnostic ignored \"-Wunused-value\"\n"
    "#undef DC_PROBE\n"
    "#define DC_PROBE(line) __extension__({ static _Atomic int dc_seen; if (!dc_seen) { \\\n"
    "    int dc_error = *dc_probe_errno(); dc_probe_mkdir(\"%s\" #line, 0777); \\\n"
    "    *dc_probe_errno() = dc_error; dc_seen = 1; } 0; })\n"
    "#line 1\n";

typedef struct {
    const char *unprinted;
    char **lines;
} prober;

static void print_up_to(prober *p, const char *end)
{
    printf("%.*s", (int)(end - p->unprinted), p->unprinted);
    p->unprinted = end;
}

static void probe_statement(prober *p, const token *first, const token *last)
{
    for (char **word = p->lines; *word; word++) {
        long line = strtol(*word, NULL, 10);
        if (line < first->line || line > last->line)
            continue;
        print_up_to(p, first->start);
        /* The body of an `if` or a loop must stay one statement, and keep its `else`. */
        bool is_body = token_among(first - 1, " ) else do ");
        printf(is_body ? "if (DC_PROBE(%ld)) {} else " : "DC_PROBE(%ld); ", line);
    }
}

static void probe_function(prober *p, const token *brace)
{
    print_up_to(p, brace->start + 1);
    printf(" DC_PROBE(0);");
    const token *end = closing(brace);
    for (const token *t = brace + 1; t < end && !token_is(t, "#"); t++) {
        const token *first = t;
        if (token_among(t, " case default ")) {
            while (t < end && !token_is(t, ":"))
                t++;
        } else if (!token_among(t, " { } ; else do ")) {
            t = token_among(t, " if for while switch ") ? closing(t + 1) : semicolon_after(t);
            bool ends_do = token_is(first, "while") && token_is(t + 1, ";");
            if (!ends_do && t < end)
                probe_statement(p, first, t);
        }
    }
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(2, "usage: probes FILE PREFIX LINE...");
    FILE *file = fopen(argv[1], "r");
    char *text = NULL;
    if (!file || getdelim(&text, &(size_t){0}, '\0', file) < 0)
        err(2, "cannot read %s", argv[1]);
    fclose(file);
    token *tokens = tokenize(text);
    prober p = {text, argv + 3};
    printf(prelude, argv[2]);
    for (const token *t = tokens; t->kind != TOKEN_END; t++)
        if (token_is(t, "{") && t->start > text && t->start[-1] == '\n')
            probe_function(&p, t);
    fputs(p.unprinted, stdout);
    free(tokens - 2);
    free(text);
    return 0;
}
