#include "src/inprocess/sampler/buffer.h"

#include <string.h>
#include <sys/mman.h>

#include "src/inprocess/sampler/guest.h"

#define MOST_AT_ONCE 1024

static bool make_room(dc_buffer *buffer)
{
    if (buffer->is_cut || buffer->capacity - buffer->length >= MOST_AT_ONCE)
        return !buffer->is_cut;
    size_t capacity = buffer->capacity ? 2 * buffer->capacity : 16384;
    char *text = buffer->text ? mremap(buffer->text, buffer->capacity, capacity, MREMAP_MAYMOVE)
                              : dc_guest_map(capacity);
    buffer->is_cut = !text || text == MAP_FAILED;
    if (!buffer->is_cut) {
        buffer->text = text;
        buffer->capacity = capacity;
    }
    return !buffer->is_cut;
}

void dc_buffer_add(dc_buffer *buffer, const char *format, ...)
{
    if (!make_room(buffer))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer->text + buffer->length, MOST_AT_ONCE, format, arguments);
    va_end(arguments);
    buffer->length += strlen(buffer->text + buffer->length);
}

void dc_buffer_add_escaped(dc_buffer *buffer, dc_escaping target, const char *text)
{
    while (*text && make_room(buffer)) {
        dc_escape_next(target, &text, buffer->text + buffer->length);
        buffer->length += strlen(buffer->text + buffer->length);
    }
}

void dc_buffer_free(dc_buffer *buffer)
{
    if (buffer->text)
        munmap(buffer->text, buffer->capacity);
    *buffer = (dc_buffer){0};
}
