#include "tests/ref/vectors/rows.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATH "ref/vectors/upstream.tsv"

static dc_row_subject subject_of(const dc_row *row)
{
    static const char *const kinds[][6] = {
        [DC_ROWS_IDENTIFIER] = {"kernel-id", "fence-id", "decode", "interface-version"},
        [DC_ROWS_SELECTION] = {"visible-list", "parse", "runtime-ordinal", "ctest-device", "query"},
    };
    for (size_t subject = 0; subject < DC_COUNT(kinds); subject++)
        for (const char *const *kind = kinds[subject]; *kind; kind++)
            if (!strcmp(*kind, row->kind))
                return (dc_row_subject)subject;
    cr_assert_fail(PATH ":%d: no test claims the kind '%s'", row->line, row->kind);
    abort();
}

static uint32_t read_version(const char **text)
{
    if (!strncmp(*text, "develop", strlen("develop"))) {
        *text += strlen("develop");
        return UINT32_MAX;
    }
    char *end;
    unsigned long version = strtoul(*text, &end, 10);
    while (*end == '.')
        version = version * 100 + strtoul(end + 1, &end, 10);
    *text = end;
    return (uint32_t)version;
}

/* `ranges` is like "3.5.00,3.6.01-develop". */
static bool covers(const char *ranges, uint32_t version)
{
    do {
        uint32_t first = read_version(&ranges), last = first;
        if (*ranges == '-') {
            ranges++;
            last = read_version(&ranges);
        }
        if (first <= version && version <= last)
            return true;
    } while (*ranges++ == ',');
    return false;
}

static void expect_row(const dc_row *row, dc_row_test *test)
{
    int releases = 0;
    const dc_series *series;
    for (size_t i = 0; (series = dc_release_series(i)); i++) {
        for (uint32_t version = series->first; version <= series->last; version++) {
            if (!covers(row->releases, version))
                continue;
            releases++;
            if (!test(row, (dc_release){series, version, .known = true, .exact = true}))
                cr_expect_fail(PATH ":%d: in %u, %s of '%s' should give '%s'", row->line, version,
                               row->kind, row->input, row->expected);
        }
    }
    cr_expect(releases > 0, PATH ":%d: '%s' names no listed release", row->line, row->releases);
}

int dc_rows_expect(dc_row_subject subject, dc_row_test *test)
{
    FILE *file = fopen(PATH, "r");
    cr_assert_not_null(file, "cannot read " PATH);
    char text[1024];
    int count = 0;
    for (int line = 1; fgets(text, sizeof text, file); line++) {
        char *rest = text;
        dc_row row = {.line = line};
        row.kind = strsep(&rest, "\t");
        row.releases = strsep(&rest, "\t");
        row.input = strsep(&rest, "\t");
        row.expected = strsep(&rest, "\t");
        row.source = strsep(&rest, "\r\n");
        cr_assert_not_null(row.source, PATH ":%d: expected five columns", line);
        if (line > 1 && subject_of(&row) == subject) {
            expect_row(&row, test);
            count++;
        }
    }
    fclose(file);
    cr_expect(count > 0, PATH " has no row of this subject");
    return count;
}
