/* Any bytes, as a log to annotate and as a label to show. */
#include <stdlib.h>

#include "src/base/text/escape.h"
#include "src/command/decode/explain.h"
#include "src/command/verdict/json.h"
#include "src/conform/cases/case.h"

typedef struct {
    char *bytes;
    size_t size;
} output;

/* Whether every byte of `part` is in `whole`, in order. */
static bool keeps_every_byte(output whole, const char *part, size_t size)
{
    size_t at = 0;
    for (size_t i = 0; i < whole.size; i++)
        at += at < size && whole.bytes[i] == part[at];
    return at == size;
}

static size_t count_of(const char *bytes, size_t size, char wanted)
{
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += bytes[i] == wanted;
    return count;
}

static void check_log(dc_case *c, const char *log, size_t size)
{
    output text, json;
    dc_explainer explainer = {dc_release_newest(), false, open_memstream(&text.bytes, &text.size),
                              open_memstream(&json.bytes, &json.size)};
    FILE *input = size ? fmemopen((void *)log, size, "r") : fopen("/dev/null", "r");
    bool read = dc_explain_log(&explainer, input);
    fclose(input);
    fclose(explainer.text);
    fclose(explainer.json);
    bool kept = keeps_every_byte(text, log, size);
    size_t notes = count_of(text.bytes, text.size, '[') - count_of(log, size, '[');
    size_t ids = count_of(json.bytes, json.size, '\n');
    bool same_lines = count_of(text.bytes, text.size, '\n') == count_of(log, size, '\n');
    free(text.bytes);
    free(json.bytes);
    dc_cover(c, "the log has an id", ids > 0);
    DC_CHECK(c, read && kept && same_lines && notes == ids);
    DC_CHECK(c, ids > 0 || text.size == size);
}

static output escaped(dc_escaping target, const char *quote, const char *label)
{
    output out;
    FILE *stream = open_memstream(&out.bytes, &out.size);
    fputs(quote, stream);
    dc_escape_print(stream, target, label);
    fputs(quote, stream);
    fclose(stream);
    return out;
}

/* Jansson is the judge of what is UTF-8 and of what a JSON string says. */
static bool is_plain(output text, const char *forbidden)
{
    json_t *string = json_string(text.bytes);
    bool plain = string && !strpbrk(text.bytes, forbidden);
    for (size_t i = 0; i < text.size; i++)
        plain &= (unsigned char)text.bytes[i] >= ' ' && text.bytes[i] != 0x7F;
    json_decref(string);
    free(text.bytes);
    return plain;
}

static void check_label(dc_case *c, const char *label)
{
    DC_CHECK(c, is_plain(escaped(DC_FOR_TERMINAL, "", label), ""));
    DC_CHECK(c, is_plain(escaped(DC_FOR_HTML, "", label), "<>\"'"));
    dc_shown_text shown = dc_shown(label);
    DC_CHECK(c, is_plain((output){strdup(shown.text), strlen(shown.text)}, ""));

    output json = escaped(DC_FOR_JSON, "\"", label);
    json_t *parsed = json_loads(json.bytes, JSON_DECODE_ANY, NULL), *mended = dc_json_text(label);
    json_t *exact = json_string(label);
    bool agree = parsed && json_equal(parsed, mended) && (!exact || json_equal(parsed, exact));
    dc_cover(c, "the label is not UTF-8", !exact);
    json_decref(parsed);
    json_decref(mended);
    json_decref(exact);
    free(json.bytes);
    DC_CHECK(c, agree);
}

DC_PROPERTY(text_logs_and_labels, 2000)
{
    size_t size;
    const char *text = dc_draw_rest(c, "text", &size);
    check_log(c, text, size);
    check_label(c, text);
}
