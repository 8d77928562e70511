#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "ref/rules.h"
#include "ref/suppress/pattern.h"
#include "ref/suppress/suppress.h"

static dc_span span_of(const char *text)
{
    return (dc_span){text, strlen(text)};
}

/* Entries as "LINE[RULE]KEY<PATTERN>...SITES;", and then a fault as "!LINE:FAULT<CULPRIT>". */
static const char *read_all(dc_span text)
{
    static char spelt[1024];
    FILE *out = fmemopen(spelt, sizeof spelt, "w");
    spelt[0] = '\0';
    dc_suppress_reader reader = {.rest = text};
    dc_suppression entry;
    dc_status status;
    while ((status = dc_suppress_read(&reader, &entry)) == DC_OK) {
        fprintf(out, "%zu[%.*s]", entry.line, (int)entry.rule.length, entry.rule.start);
        for (size_t i = 0; i < entry.condition_count; i++)
            fprintf(out, "%s<%.*s>", dc_suppress_key_names[entry.conditions[i].key],
                    (int)entry.conditions[i].pattern.length, entry.conditions[i].pattern.start);
        fprintf(out, "%zu;", entry.sites_allowed);
    }
    if (status != DC_ERR_UNKNOWN)
        fprintf(out, "!%zu:%d<%.*s>", reader.line, reader.fault, (int)reader.culprit.length,
                reader.culprit.start);
    fclose(out);
    return spelt;
}

Test(suppress_read, takes_what_people_write)
{
    static const char *const rows[][2] = {
        {"", ""},
        {"\n # [far-gpu]\n#", ""},
        {"[far-gpu]", "1[far-gpu]0;"},
        {"[device-mismatch]\n[far-cpus]\n", "1[device-mismatch]0;2[far-cpus]0;"},
        {"\r\n\t[ gpu-* ]# why\r\n\r\n\r\n  LABEL\t:  a: b = c \t\r\n",
         "2[gpu-*]label<a: b = c>0;"},
        {"[*]\nregion=r\nprogram=p\nfunction=f\nfile=g\nframe=1\nframe=2\nsites=90\n[*]\nfile=h",
         "1[*]region<r>program<p>function<f>file<g>frame<1>frame<2>90;9[*]file<h>0;"},
        {"[*]\nsites = 1\nlabel = a#1 # why # not", "1[*]label<a#1>1;"},
        {"[*]\nlabel = a #", "1[*]label<a>0;"},
        {"[*]\nlabel = a \\# b", "1[*]label<a \\# b>0;"},
        {"[*]\nlabel = \" a # \\\" ' \"# why", "1[*]label< a # \\\" ' >0;"},
        {"[*]\nlabel = '\"\\\\'", "1[*]label<\"\\\\>0;"},
        {"[*]\nlabel = \"\"", "1[*]label<>0;"},
        {"[*]\nlabel = view [a] \"b\"", "1[*]label<view [a] \"b\">0;"},
        {"[*]\nsites = 1000000 # all", "1[*]1000000;"},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++)
        cr_expect_str_eq(read_all(span_of(rows[i][0])), rows[i][1]);
}

Test(suppress_read, names_the_bad_line_and_its_fault)
{
    static const struct {
        const char *text;
        size_t line;
        dc_suppress_fault fault;
        const char *culprit;
    } rows[] = {
        {"far-gpu", 1, DC_SUPPRESS_BAD_LINE, "far-gpu"},
        {"\n\n[far-gpu\n]", 3, DC_SUPPRESS_BAD_LINE, "[far-gpu"},
        {"[far-gpu]x", 1, DC_SUPPRESS_BAD_LINE, "[far-gpu]x"},
        {"[far-gp]", 1, DC_SUPPRESS_UNKNOWN_RULE, "far-gp"},
        {"[]", 1, DC_SUPPRESS_UNKNOWN_RULE, ""},
        {"[*\\]", 1, DC_SUPPRESS_UNKNOWN_RULE, "*\\"},
        {"[*]\nlable = a", 2, DC_SUPPRESS_UNKNOWN_KEY, "lable"},
        {"[*]\n= a", 2, DC_SUPPRESS_UNKNOWN_KEY, ""},
        {"label = a\n[*]", 1, DC_SUPPRESS_NO_RULE, "label"},
        {"[*]\nlabel = a\nfile = b\n\nlabel = c", 5, DC_SUPPRESS_REPEATED_KEY, "label"},
        {"[*]\nlabel = a\nfile = b\nfile = c", 4, DC_SUPPRESS_REPEATED_KEY, "file"},
        {"[*]\nsites = 1\nsites = 1", 3, DC_SUPPRESS_REPEATED_KEY, "sites"},
        {"[*]\nlabel =", 2, DC_SUPPRESS_NO_VALUE, ""},
        {"[*]\nlabel = #1", 2, DC_SUPPRESS_NO_VALUE, "#1"},
        {"[*]\nlabel = \"a\n\"", 2, DC_SUPPRESS_BAD_QUOTES, "\"a"},
        {"[*]\nlabel = \"a\\\"", 2, DC_SUPPRESS_BAD_QUOTES, "\"a\\\""},
        {"[*]\nlabel = \"a\\", 2, DC_SUPPRESS_BAD_QUOTES, "\"a\\"},
        {"[*]\nlabel = \"a\n# why", 2, DC_SUPPRESS_BAD_QUOTES, "\"a"},
        {"[*]\nlabel = \"a\"b", 2, DC_SUPPRESS_BAD_QUOTES, "\"a\"b"},
        {"[*]\nfile = src\\a.c", 2, DC_SUPPRESS_BAD_ESCAPE, "src\\a.c"},
        {"[*]\nsites = 0", 2, DC_SUPPRESS_BAD_SITES, "0"},
        {"[*]\nsites = 1000001", 2, DC_SUPPRESS_BAD_SITES, "1000001"},
        {"[*]\nsites = 1/", 2, DC_SUPPRESS_BAD_SITES, "1/"},
        {"[*]\nsites = 1:", 2, DC_SUPPRESS_BAD_SITES, "1:"},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        char expected[64];
        snprintf(expected, sizeof expected, "!%zu:%d<%s>", rows[i].line, rows[i].fault,
                 rows[i].culprit);
        cr_expect_str_eq(read_all(span_of(rows[i].text)), expected);
    }
    cr_expect_str_eq(read_all((dc_span){"#a\0", 3}), "!1:0<#a>");
}

Test(suppress_read, stops_at_the_end_of_its_text)
{
    cr_expect_str_eq(read_all((dc_span){"[*]\nlabel=a #b", 11}), "1[*]label<a>0;");
    cr_expect_str_eq(read_all((dc_span){"[*]\n [*]", 5}), "1[*]0;");
}

Test(suppress_read, takes_sixteen_patterns)
{
    char text[256] = "[*]", *end = text + 3;
    for (int i = 0; i < 16; i++)
        end = stpcpy(end, "\nframe=a");
    cr_expect(!strchr(read_all(span_of(text)), '!'));
    stpcpy(end, "\nlabel=a");
    cr_expect_str_eq(read_all(span_of(text)), "!18:6<label>");
}

Test(suppress_pattern, escapes_and_characters)
{
    static const struct {
        const char *pattern, *text;
        bool matches;
    } rows[] = {
        {"\\n\\t\\ \\~a", "\n\t ~a", true},
        {"\\x09\\xaf\\xAF\\x90z", "\x09\xaf\xaf\x90z", true},
        {"\\ta", "\ta", true},
        {"\\x2a", "a", false},
        {"\xc3\xa9", "\xc3\xa9", true},
        {"??", "\xc3\xa9\xe2\x80\xbf", true},
        {"??", "\xc3\xa9", false},
        {"*?a",
         "\xc3\xa9"
         "a",
         true},
        {"*", NULL, true},
        {"", NULL, true},
        {"?", NULL, false},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_span pattern = span_of(rows[i].pattern);
        cr_expect(dc_pattern_is_valid(pattern), "row %zu", i);
        cr_expect_eq(dc_pattern_matches(pattern, rows[i].text), rows[i].matches, "row %zu", i);
        cr_expect_eq(dc_pattern_matches_path(pattern, rows[i].text), rows[i].matches, "row %zu", i);
    }
    static const char *const invalid[] = {
        "\\", "a\\a00", "\\x4", "\\x/0", "\\x0:", "\\x`0", "\\x0g", "\\x@0", "\\x0G"};
    for (size_t i = 0; i < DC_COUNT(invalid); i++)
        cr_expect(!dc_pattern_is_valid(span_of(invalid[i])), "%s", invalid[i]);
    cr_expect(!dc_pattern_is_valid((dc_span){"a\\x41", 4}));
    cr_expect(!dc_pattern_is_valid((dc_span){"a\\n", 2}));
    cr_expect(!dc_pattern_is_valid((dc_span){"a\\\0", 3}));
    cr_expect(dc_pattern_is_valid((dc_span){"a\\", 1}));
    cr_expect(!dc_pattern_matches((dc_span){"a*", 1}, "ab"));
    cr_expect(!dc_pattern_matches((dc_span){"a?", 1}, "ab"));
}
