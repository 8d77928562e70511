#include "src/inprocess/checker/record.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#include "src/base/text/escape.h"

#define FIRST_CAPACITY ((size_t)16 << 10)

void dc_record_free(dc_records *records)
{
    if (records->bytes)
        munmap(records->bytes, records->capacity);
    *records = (dc_records){0};
}

void dc_record_reserve(dc_records *records, size_t size)
{
    if (records->failed || records->length + size <= records->capacity)
        return;
    size_t capacity = 2 * records->capacity + size + FIRST_CAPACITY;
    char *bytes =
        records->bytes
            ? mremap(records->bytes, records->capacity, capacity, MREMAP_MAYMOVE)
            : mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    records->failed = bytes == MAP_FAILED;
    if (records->failed)
        return;
    records->bytes = bytes;
    records->capacity = capacity;
}

static void put_bytes(dc_records *records, const char *piece, size_t length)
{
    dc_record_reserve(records, length + 1);
    if (records->failed)
        return;
    memcpy(records->bytes + records->length, piece, length);
    records->length += length;
}

static void put(dc_records *records, const char *piece)
{
    put_bytes(records, piece, strlen(piece));
}

static size_t plain_length(const char *text)
{
    size_t length = 0;
    while (text[length] >= ' ' && text[length] <= '~' && text[length] != '"' &&
           text[length] != '\\')
        length++;
    return length;
}

static void put_string(dc_records *records, const char *text)
{
    char piece[DC_ESCAPE_MAX];
    put(records, "\"");
    while (*text) {
        size_t plain = plain_length(text);
        put_bytes(records, text, plain);
        text += plain;
        if (*text) {
            dc_escape_next(DC_FOR_JSON, &text, piece);
            put(records, piece);
        }
    }
    put(records, "\"");
}

static void put_value(dc_records *records, const char *key, const char *literal)
{
    if (records->needs_comma)
        put(records, ",");
    if (key) {
        put(records, "\"");
        put(records, key);
        put(records, "\":");
    }
    put(records, literal);
    records->needs_comma = true;
}

void dc_record_text(dc_records *records, const char *key, const char *text)
{
    put_value(records, key, text ? "" : "null");
    if (text)
        put_string(records, text);
}

void dc_record_count(dc_records *records, const char *key, uint64_t count)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, count & INT64_MAX); /* as JSON readers can hold */
    put_value(records, key, digits);
}

void dc_record_maybe(dc_records *records, const char *key, int64_t number)
{
    if (number < 0)
        put_value(records, key, "null");
    else
        dc_record_count(records, key, (uint64_t)number);
}

void dc_record_flag(dc_records *records, const char *key, bool flag)
{
    put_value(records, key, flag ? "true" : "false");
}

void dc_record_open(dc_records *records, const char *key, char bracket)
{
    put_value(records, key, (char[]){bracket, '\0'});
    records->needs_comma = false;
}

void dc_record_close(dc_records *records, char bracket)
{
    put(records, (char[]){bracket, '\0'});
    records->needs_comma = true;
}

void dc_record_word(dc_records *records, const char *key, const char *text)
{
    dc_record_text(records, key, text && *text ? text : NULL);
}

void dc_record_set(dc_records *records, const char *key, const bool *members, size_t count)
{
    dc_record_open(records, key, '[');
    for (size_t i = 0; i < count; i++)
        if (members[i])
            dc_record_count(records, NULL, i);
    dc_record_close(records, ']');
}

void dc_record_begin_with(dc_records *records, const char *key, const char *kind)
{
    records->needs_comma = false;
    dc_record_open(records, NULL, '{');
    dc_record_text(records, key, kind);
}

void dc_record_begin(dc_records *records, const char *kind)
{
    dc_record_begin_with(records, "record", kind);
}

void dc_record_end(dc_records *records)
{
    put(records, "}\n");
}

uint64_t dc_record_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}
