#include "src/command/decode/explain.h"

#include <string.h>

#include "src/base/wording/finding.h"
#include "src/command/decode/log.h"
#include "src/command/verdict/json.h"

static json_t *field(bool stated, uint32_t value)
{
    return stated ? json_integer(value) : json_null();
}

static void write_json(const dc_explainer *explainer, uint32_t word, dc_devid_reading read)
{
    if (!explainer->json)
        return;
    bool listed = read.id.type < explainer->release.series->type_count;
    const char *type = dc_devid_type_name(listed ? read.id.type : DC_TYPE_LIMIT);
    json_t *line = json_pack(
        "{s:I, s:s?, s:o, s:o, s:o, s:s}", "devid", (json_int_t)word, "type",
        read.states_type ? type : NULL, "type_code", field(read.states_type, read.id.type),
        "device", field(read.states_device, read.id.device), "instance",
        field(read.states_instance, read.id.instance), "kind", dc_kind_names[read.kind]);
    json_dumpf(line, explainer->json, DC_JSON_SAFE);
    fputc('\n', explainer->json);
    json_decref(line);
}

/* A bare id does not say which release or callback it came from. */
static void print_other_reading(const dc_explainer *explainer, uint32_t word, dc_devid_reading read)
{
    dc_dialect dialect = explainer->release.series->dialect;
    uint32_t lifted = dc_devid_lift_type(word, explainer->is_fence);
    dc_devid_reading as_fence = dc_devid_decode(dialect, word, true);
    if (dialect != DC_DIALECT_FULL)
        return;
    if (lifted != word && dc_devid_unpack(lifted).type < DC_TYPE_LIMIT) {
        read = dc_devid_decode(DC_DIALECT_TYPE_IN_DEVICE, word, explainer->is_fence);
        fprintf(explainer->text, "  from Kokkos 3.6.00 (--kokkos 3.6.00): %s\n",
                dc_word_id(read, DC_TYPE_LIMIT).text);
    } else if (as_fence.kind != read.kind && !as_fence.states_instance) {
        fprintf(explainer->text, "  from a fence (--fence): %s\n",
                dc_word_id(as_fence, DC_TYPE_LIMIT).text);
    } else if (read.id.type == DC_TYPE_THREADS && read.id.device == DC_DEVICE_MAX) {
        fprintf(explainer->text, "  from SYCL: device -1, which has borrowed from the type\n");
    }
}

void dc_explain_id(const dc_explainer *explainer, uint32_t word)
{
    const dc_series *series = explainer->release.series;
    dc_devid_reading read = dc_devid_decode(series->dialect, word, explainer->is_fence);
    write_json(explainer, word, read);
    if (!explainer->text)
        return;
    fprintf(explainer->text, "0x%08x  %10u  %s\n", word, word,
            dc_word_id(read, series->type_count).text);
    print_other_reading(explainer, word, read);
}

/* Copies the line from `line.next` on. */
static void annotate(const dc_explainer *explainer, dc_log_line line, bool is_fence)
{
    const dc_series *series = explainer->release.series;
    size_t copied = line.next;
    for (uint32_t word; dc_log_next_id(&line, series->dialect, is_fence, &word);
         copied = line.next) {
        dc_devid_reading read = dc_devid_decode(series->dialect, word, is_fence);
        write_json(explainer, word, read);
        if (explainer->text) {
            fwrite(line.text + copied, 1, line.next - copied, explainer->text);
            fprintf(explainer->text, " [%s]", dc_word_id(read, series->type_count).text);
        }
    }
    if (explainer->text)
        fwrite(line.text + copied, 1, line.length - copied, explainer->text);
}

/* A line that is longer than the buffer goes through it in pieces, each with the end of the one
 * before, which may say what its first number is. */
bool dc_explain_log(const dc_explainer *explainer, FILE *log)
{
    char text[DC_LOG_PIECE];
    dc_log_line line = {.text = text};
    bool is_fence = explainer->is_fence;
    for (int c = 0; c != EOF;) {
        if ((c = getc_unlocked(log)) != EOF)
            text[line.length++] = (char)c;
        bool is_whole = c == EOF || c == '\n';
        if (!is_whole && line.length < sizeof text)
            continue;
        is_fence = is_fence || dc_log_mentions_fence(&line);
        size_t end = is_whole ? line.length : dc_log_piece_end(&line);
        annotate(explainer, (dc_log_line){text, end, line.next}, is_fence);
        line.next = is_whole ? 0 : DC_LOG_CONTEXT;
        line.length -= end - line.next;
        memmove(text, text + end - line.next, line.length);
        is_fence = explainer->is_fence || (is_fence && !is_whole);
    }
    return feof(log);
}
