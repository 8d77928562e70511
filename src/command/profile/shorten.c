#include "src/command/profile/shorten.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "src/command/memory/pool.h"

#define GAP "..."
#define SHORTEST_START 16
#define END 12
#define WORD_BEFORE 12 /* of the word in which two labels part */
#define AFTER 12

typedef struct {
    const char *text;
    size_t length;
    bool *kept;
} cut;

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static void keep(cut *c, size_t from, size_t to)
{
    while (from > 0 && continues_character(c->text[from]))
        from--;
    for (; from < c->length && (from < to || continues_character(c->text[from])); from++)
        c->kept[from] = true;
}

static void keep_parting(cut *c, const char *other)
{
    size_t at = 0;
    while (at < c->length && c->text[at] == other[at])
        at++;
    size_t from = at;
    while (from > 0 && at - from < WORD_BEFORE && isalnum((unsigned char)c->text[from - 1]))
        from--;
    keep(c, from, at + AFTER);
}

static size_t write_kept(const cut *c, char *out)
{
    char *end = out;
    for (size_t at = 0, run; at < c->length; at += run) {
        for (run = 1; at + run < c->length && c->kept[at + run] == c->kept[at];)
            run++;
        bool is_gap = !c->kept[at] && run > strlen(GAP);
        end = is_gap ? stpcpy(end, GAP) : mempcpy(end, c->text + at, run);
    }
    *end = '\0';
    return (size_t)(end - out);
}

char *dc_shorten_label(const char *const *labels, size_t count, size_t index, size_t width)
{
    cut c = {labels[index], strlen(labels[index]), NULL};
    char *out = dc_memory_or_stop(strdup(c.text));
    c.kept = dc_memory_or_stop(calloc(c.length + 1, sizeof *c.kept));
    if (c.length > width) {
        keep(&c, 0, SHORTEST_START);
        keep(&c, c.length > END ? c.length - END : 0, c.length);
        for (size_t i = 0; i < count; i++)
            if (i != index)
                keep_parting(&c, labels[i]);
        size_t used = write_kept(&c, out);
        if (used < width)
            keep(&c, 0, SHORTEST_START + width - used); /* the start gets what room is left */
        write_kept(&c, out);
    }
    free(c.kept);
    return out;
}
