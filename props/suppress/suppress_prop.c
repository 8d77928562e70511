#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "ref/suppress/pattern.h"
#include "ref/suppress/suppress.h"
#include "src/conform/cases/case.h"

#define PIECES_MAX 8

/* The oracle is the C library's fnmatch. */
DC_PROPERTY(suppress_patterns, 5000)
{
    static const char *const pieces[] = {"a", "*", "b", "?", "/", "\\*", "\\\\", "\\?"};
    char pattern[2 * PIECES_MAX + 1] = "", text[PIECES_MAX + 1] = "", *end = pattern;
    for (size_t count = 0; dc_draw_more(c, "more of the pattern", count, PIECES_MAX); count++)
        end = stpcpy(end, pieces[dc_draw(c, "piece", DC_COUNT(pieces) - 1)]);
    for (size_t count = 0; dc_draw_more(c, "more of the text", count, PIECES_MAX); count++)
        text[count] = "ab/*\\?"[dc_draw(c, "character", 5)];

    dc_span span = {pattern, strlen(pattern)};
    bool matches = fnmatch(pattern, text, 0) == 0;
    char in_a_folder[sizeof pattern + 2];
    stpcpy(stpcpy(in_a_folder, "*/"), pattern);
    bool matches_end = fnmatch(in_a_folder, text, 0) == 0;
    dc_cover(c, "a star matches", matches && strchr(pattern, '*') && strlen(text) > 2);
    dc_cover(c, "only the end of a path matches", matches_end && !matches);
    DC_CHECK(c, dc_pattern_is_valid(span));
    DC_CHECK(c, dc_pattern_matches(span, text) == matches);
    DC_CHECK(c, dc_pattern_matches_path(span, text) == (matches || matches_end));
}

typedef enum {
    BLANK_LINE,
    RULE_LINE,
    OTHER_LINE
} line_kind;

static line_kind kind_of(const char *line)
{
    line += strspn(line, " \t\r");
    return *line == '[' ? RULE_LINE : strchr("#\n", *line) ? BLANK_LINE : OTHER_LINE;
}

static size_t count_lines(const char *text, const char *end, line_kind kind)
{
    size_t count = 0;
    for (const char *at = text; at < end; at++)
        count += (at == text || at[-1] == '\n') && kind_of(at) == kind;
    return count;
}

static size_t line_of(const char *text, const char *place)
{
    size_t line = 1;
    while (text < place)
        line += *text++ == '\n';
    return line;
}

static bool lies_in_one_line(dc_span span, const char *text, size_t size)
{
    return span.start >= text && span.start + span.length <= text + size &&
           !memchr(span.start, '\n', span.length);
}

static void check_entry(dc_case *c, const dc_suppression *entry, const char *text, size_t size)
{
    DC_CHECK(c, lies_in_one_line(entry->rule, text, size));
    DC_CHECK(c, entry->line == line_of(text, entry->rule.start));
    for (size_t i = 0; i < entry->condition_count; i++) {
        dc_span pattern = entry->conditions[i].pattern;
        DC_CHECK(c, lies_in_one_line(pattern, text, size) && dc_pattern_is_valid(pattern));
        bool has_only_stars = strspn(pattern.start, "*") >= pattern.length;
        DC_CHECK(c, dc_pattern_matches(pattern, "") == has_only_stars);
    }
}

/* Any bytes are either refused at a line that is named, or every line that says something is part
 * of an entry. A line that was passed over would widen what its entry hides. */
DC_PROPERTY(suppress_file, 3000)
{
    size_t size, entries = 0, keys = 0;
    const char *text = dc_draw_rest(c, "text", &size);
    dc_suppress_reader reader = {.rest = {text, size}};
    dc_suppression entry;
    dc_status status;
    while ((status = dc_suppress_read(&reader, &entry)) == DC_OK) {
        check_entry(c, &entry, text, size);
        entries++;
        keys += entry.condition_count + (entry.sites_allowed > 0);
    }
    dc_cover(c, "entries with keys", status == DC_ERR_UNKNOWN && keys > 1);
    dc_cover(c, "a bad line after a good entry", status == DC_ERR_SYNTAX && entries > 0);
    if (status == DC_ERR_SYNTAX) {
        DC_CHECK(c, lies_in_one_line(reader.culprit, text, size));
        DC_CHECK(c, reader.line == line_of(text, reader.culprit.start));
        return;
    }
    DC_CHECK(c, status == DC_ERR_UNKNOWN && !memchr(text, '\0', size));
    DC_CHECK(c, entries == count_lines(text, text + size, RULE_LINE));
    DC_CHECK(c, keys == count_lines(text, text + size, OTHER_LINE));
}
