/* The oracle is the C library. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "ref/setting.h"
#include "src/conform/cases/case.h"

#define UNTOUCHED 0x5A5A5A5A5A

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static char *model_trim(const char *text)
{
    while (is_blank(*text))
        text++;
    char *copy = strdup(text);
    for (char *end = strchr(copy, '\0'); end > copy && is_blank(end[-1]);)
        *--end = '\0';
    return copy;
}

static dc_status model_integer(const char *trimmed, int64_t min, int64_t max, int64_t *out)
{
    const char *digits = trimmed + (*trimmed == '-' || *trimmed == '+');
    char *end;
    errno = 0;
    long long value = strtoll(trimmed, &end, strncasecmp(digits, "0x", 2) ? 10 : 16);
    if (!isdigit((unsigned char)*digits) || *end)
        return DC_ERR_SYNTAX;
    if (errno || value == INT64_MIN || value < min || value > max)
        return DC_ERR_RANGE;
    *out = value;
    return DC_OK;
}

static void reads_an_integer(dc_case *c, const char *text, const char *trimmed, int64_t min,
                             int64_t max)
{
    int64_t value = UNTOUCHED, expected = UNTOUCHED;
    dc_status status = model_integer(trimmed, min, max, &expected);
    dc_cover(c, "a number in range", status == DC_OK);
    dc_cover(c, "a number out of range", status == DC_ERR_RANGE);
    DC_CHECK(c, dc_setting_integer(text, min, max, &value) == status);
    DC_CHECK(c, value == expected);
}

static void reads_a_switch(dc_case *c, const char *text, const char *trimmed, bool before)
{
    int64_t expected = before;
    dc_status status = DC_OK;
    if (!strcasecmp(trimmed, "true") || !strcasecmp(trimmed, "on") || !strcasecmp(trimmed, "yes"))
        expected = 1;
    else if (!strcasecmp(trimmed, "false") || !strcasecmp(trimmed, "off") ||
             !strcasecmp(trimmed, "no") || !*trimmed)
        expected = 0;
    else
        status = model_integer(trimmed, INT64_MIN, INT64_MAX, &expected);
    bool value = before;
    DC_CHECK(c, dc_setting_switch(text, &value) == status);
    DC_CHECK(c, value == (expected != 0));
}

static void trims(dc_case *c, const char *text, const char *trimmed)
{
    dc_span span = dc_setting_trim(text);
    DC_CHECK(c, span.length == strlen(trimmed) && !memcmp(span.start, trimmed, span.length));
    DC_CHECK(c, dc_setting_is(span, "az") == !strcasecmp(trimmed, "az"));
}

DC_PROPERTY(setting_parse, 20000)
{
    int64_t min = -(int64_t)dc_draw(c, "negated minimum", 20);
    int64_t max = dc_draw(c, "maximum", 20);
    const char *text = dc_draw_rest(c, "text", NULL);
    char *trimmed = model_trim(text);
    trims(c, text, trimmed);
    reads_an_integer(c, text, trimmed, min, max);
    reads_an_integer(c, text, trimmed, INT64_MIN, INT64_MAX);
    reads_a_switch(c, text, trimmed, false);
    reads_a_switch(c, text, trimmed, true);
    free(trimmed);
}
