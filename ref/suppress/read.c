/* The text of a suppression file. */
#include <string.h>

#include "ref/rules.h"
#include "ref/suppress/pattern.h"
#include "ref/suppress/suppress.h"

const char *const dc_suppress_key_names[DC_SUPPRESS_KEY_LIMIT] = {
    [DC_SUPPRESS_LABEL] = "label",     [DC_SUPPRESS_REGION] = "region",
    [DC_SUPPRESS_PROGRAM] = "program", [DC_SUPPRESS_FUNCTION] = "function",
    [DC_SUPPRESS_FILE] = "file",       [DC_SUPPRESS_FRAME] = "frame",
    [DC_SUPPRESS_SITES] = "sites",
};

static dc_span before(dc_span text, size_t at)
{
    return (dc_span){text.start, at};
}

static dc_span from(dc_span text, size_t at)
{
    return (dc_span){text.start + at, text.length - at};
}

/* Where the first of `signs` stands, or the length if none does. */
static size_t find_any(dc_span text, const char *signs)
{
    size_t at = 0;
    while (at < text.length && (text.start[at] == '\0' || !strchr(signs, text.start[at])))
        at++;
    return at;
}

static bool starts_with(dc_span text, char sign)
{
    return text.length > 0 && text.start[0] == sign;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static dc_span trim(dc_span text)
{
    while (text.length > 0 && is_blank(text.start[0]))
        text = from(text, 1);
    while (text.length > 0 && is_blank(text.start[text.length - 1]))
        text.length--;
    return text;
}

static bool says_nothing(dc_span text)
{
    return trim(text).length == 0 || starts_with(trim(text), '#');
}

static bool refuse(dc_suppress_reader *reader, dc_suppress_fault fault, dc_span culprit)
{
    reader->fault = fault;
    reader->culprit = culprit;
    return false;
}

static dc_span next_line(const dc_suppress_reader *reader)
{
    return trim(before(reader->rest, find_any(reader->rest, "\n")));
}

static void pass_line(dc_suppress_reader *reader)
{
    size_t end = find_any(reader->rest, "\n");
    reader->rest = from(reader->rest, end < reader->rest.length ? end + 1 : end);
    reader->line++;
}

static bool names_a_rule(dc_span pattern)
{
    for (size_t rule = 0; rule < DC_RULE_LIMIT; rule++)
        if (dc_pattern_matches(pattern, dc_rules[rule].id))
            return true;
    return false;
}

static bool read_rule(dc_suppress_reader *reader, dc_span line, dc_suppression *entry)
{
    size_t end = find_any(line, "]");
    if (end == line.length || !says_nothing(from(line, end + 1)))
        return refuse(reader, DC_SUPPRESS_BAD_LINE, line);
    entry->line = reader->line;
    entry->rule = trim(from(before(line, end), 1));
    if (!dc_pattern_is_valid(entry->rule) || !names_a_rule(entry->rule))
        return refuse(reader, DC_SUPPRESS_UNKNOWN_RULE, entry->rule);
    return true;
}

static bool read_quoted(dc_suppress_reader *reader, dc_span text, dc_span *out)
{
    size_t end = 1;
    while (end < text.length && text.start[end] != text.start[0])
        end += text.start[end] == '\\' ? 2 : 1;
    if (end >= text.length || !says_nothing(from(text, end + 1)))
        return refuse(reader, DC_SUPPRESS_BAD_QUOTES, text);
    *out = from(before(text, end), 1);
    return true;
}

/* Labels hold `#`, so only one that begins a word begins a comment. */
static bool read_value(dc_suppress_reader *reader, dc_span text, dc_span *out)
{
    if (says_nothing(text))
        return refuse(reader, DC_SUPPRESS_NO_VALUE, text);
    if (starts_with(text, '"') || starts_with(text, '\''))
        return read_quoted(reader, text, out);
    size_t end = 1;
    while (end < text.length && !(text.start[end] == '#' && is_blank(text.start[end - 1])))
        end++;
    *out = trim(before(text, end));
    return true;
}

static bool read_sites(dc_suppress_reader *reader, dc_span value, dc_suppression *entry)
{
    size_t sites = 0;
    for (size_t at = 0; at < value.length; at++) {
        char digit = value.start[at];
        sites = sites * 10 + (size_t)(digit - '0');
        if (digit < '0' || digit > '9' || sites > DC_SUPPRESS_SITES_MAX)
            return refuse(reader, DC_SUPPRESS_BAD_SITES, value);
    }
    if (sites == 0)
        return refuse(reader, DC_SUPPRESS_BAD_SITES, value);
    entry->sites_allowed = sites;
    return true;
}

static bool has_key(const dc_suppression *entry, dc_suppress_key key)
{
    for (size_t i = 0; i < entry->condition_count; i++)
        if (entry->conditions[i].key == key)
            return true;
    return key == DC_SUPPRESS_SITES && entry->sites_allowed > 0;
}

static bool read_condition(dc_suppress_reader *reader, dc_span line, dc_suppression *entry)
{
    size_t separator = find_any(line, "=:");
    if (separator == line.length)
        return refuse(reader, DC_SUPPRESS_BAD_LINE, line);
    dc_span name = trim(before(line, separator)), value;
    dc_suppress_key key = 0;
    while (key < DC_SUPPRESS_KEY_LIMIT && !dc_setting_is(name, dc_suppress_key_names[key]))
        key++;
    if (key == DC_SUPPRESS_KEY_LIMIT)
        return refuse(reader, DC_SUPPRESS_UNKNOWN_KEY, name);
    if (entry->line == 0)
        return refuse(reader, DC_SUPPRESS_NO_RULE, name);
    if (key != DC_SUPPRESS_FRAME && has_key(entry, key))
        return refuse(reader, DC_SUPPRESS_REPEATED_KEY, name);
    if (!read_value(reader, trim(from(line, separator + 1)), &value))
        return false;
    if (key == DC_SUPPRESS_SITES)
        return read_sites(reader, value, entry);
    if (!dc_pattern_is_valid(value))
        return refuse(reader, DC_SUPPRESS_BAD_ESCAPE, value);
    if (entry->condition_count == DC_SUPPRESS_CONDITIONS_MAX)
        return refuse(reader, DC_SUPPRESS_TOO_MANY_KEYS, name);
    entry->conditions[entry->condition_count++] = (dc_suppress_condition){key, value};
    return true;
}

static bool read_line(dc_suppress_reader *reader, dc_span line, dc_suppression *entry)
{
    if (memchr(line.start, '\0', line.length))
        return refuse(reader, DC_SUPPRESS_NOT_TEXT, line);
    if (says_nothing(line))
        return true;
    return starts_with(line, '[') ? read_rule(reader, line, entry)
                                  : read_condition(reader, line, entry);
}

dc_status dc_suppress_read(dc_suppress_reader *reader, dc_suppression *out)
{
    dc_suppression entry = {0};
    while (reader->rest.length > 0) {
        dc_span line = next_line(reader);
        if (entry.line != 0 && starts_with(line, '['))
            break;
        pass_line(reader);
        if (!read_line(reader, line, &entry))
            return DC_ERR_SYNTAX;
    }
    if (entry.line == 0)
        return DC_ERR_UNKNOWN;
    *out = entry;
    return DC_OK;
}
