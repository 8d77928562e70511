#include "src/command/decode/log.h"

#include <ctype.h>
#include <strings.h>

#include "ref/setting.h"

/* Few programs make more, and the bound keeps most sizes and times from passing as ids. */
#define LIKELY_INSTANCES 1024
#define LIKELY_DEVICES 32

static bool is_word_byte(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool ends_with(const char *text, size_t length, const char *suffix)
{
    size_t size = strlen(suffix);
    return length >= size && !strncasecmp(text + length - size, suffix, size);
}

size_t dc_log_piece_end(const dc_log_line *piece)
{
    size_t end = piece->length;
    while (end > piece->length - DC_LOG_CONTEXT &&
           (is_word_byte(piece->text[end - 1]) || piece->text[end - 1] == '.'))
        end--;
    return end;
}

bool dc_log_mentions_fence(const dc_log_line *line)
{
    for (size_t end = 0; end <= line->length; end++)
        if (ends_with(line->text, end, "fence"))
            return true;
    return false;
}

typedef enum {
    NO_HINT,
    SAYS_OTHERWISE,
    SAYS_DEVICE, /* which may also be a plain ordinal */
    SAYS_ID
} hint;

static hint hint_before(const char *text, size_t length)
{
    static const struct {
        const char *word;
        hint says;
    } words[] = {
        {"devid", SAYS_ID},           {"dev_id", SAYS_ID},        {"kernel on device", SAYS_ID},
        {"fence on device", SAYS_ID}, {"device", SAYS_DEVICE},    {"deviceid", SAYS_DEVICE},
        {"device_id", SAYS_DEVICE},   {"device id", SAYS_DEVICE}, {"dev", SAYS_DEVICE},
        {"size", SAYS_OTHERWISE},     {"bytes", SAYS_OTHERWISE},  {"identifier", SAYS_OTHERWISE}};
    while (length > 0 && text[length - 1] && strchr(" \t=:\"'([#", text[length - 1]))
        length--;
    for (size_t i = 0; i < DC_COUNT(words); i++)
        if (ends_with(text, length, words[i].word))
            return words[i].says;
    return NO_HINT;
}

static bool has_the_shape(dc_devid_reading read, bool hexadecimal)
{
    if (!read.states_type || read.id.type >= DC_TYPE_LIMIT)
        return false;
    if (dc_devid_type_is_host(read.id.type) && read.id.device != 0)
        return false;
    /* In decimal, instance 0 is more likely a size: 33554432 is 32 MiB. */
    return hexadecimal || (read.id.type != DC_TYPE_SERIAL && read.id.device < LIKELY_DEVICES &&
                           read.id.instance < LIKELY_INSTANCES &&
                           (read.id.instance > 0 || read.kind != DC_KIND_KERNEL));
}

static bool is_id(const dc_log_line *line, size_t start, dc_dialect dialect, bool is_fence,
                  uint32_t *out)
{
    char token[16] = "";
    size_t length = line->next - start;
    int64_t value;
    if (length >= sizeof token || !isdigit((unsigned char)line->text[start]))
        return false;
    memcpy(token, line->text + start, length);
    if (dc_setting_integer(token, 0, UINT32_MAX, &value) != DC_OK)
        return false;
    *out = (uint32_t)value;
    hint says = hint_before(line->text, start);
    if (says == SAYS_ID || (says == SAYS_DEVICE && value > DC_INSTANCE_MAX))
        return true;
    bool hexadecimal = tolower((unsigned char)token[1]) == 'x';
    if (says == SAYS_OTHERWISE || (hexadecimal && (length < 9 || length > 10)))
        return false;
    return has_the_shape(dc_devid_decode(dialect, *out, is_fence), hexadecimal);
}

/* A point between digits joins them, so that a fraction or a version is one token. */
static bool continues_token(const dc_log_line *line)
{
    const char *next = line->text + line->next;
    return line->next < line->length &&
           (is_word_byte(*next) ||
            (*next == '.' && line->next + 1 < line->length && isdigit((unsigned char)next[1])));
}

bool dc_log_next_id(dc_log_line *line, dc_dialect dialect, bool is_fence, uint32_t *out)
{
    while (line->next < line->length) {
        size_t start = line->next;
        while (continues_token(line))
            line->next++;
        uint32_t word;
        if (line->next == start) {
            line->next++;
        } else if (is_id(line, start, dialect, is_fence, &word)) {
            *out = word;
            return true;
        }
    }
    return false;
}
