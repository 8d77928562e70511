/* Text that grows without the heap or a stream, so that a signal handler may build it. */
#ifndef DC_BUFFER_H
#define DC_BUFFER_H

#include "src/base/text/escape.h"
#include "src/base/text/format.h"

/* Zeroed, it is empty. */
typedef struct {
    char *text; /* ends in a NUL; NULL while empty */
    size_t length, capacity;
    bool is_cut; /* memory was short */
} dc_buffer;

/* Each call adds at most 1,000 bytes. */
DC_PRINTF(2) void dc_buffer_add(dc_buffer *buffer, const char *format, ...);
void dc_buffer_add_escaped(dc_buffer *buffer, dc_escaping target, const char *text);

void dc_buffer_free(dc_buffer *buffer);

#endif
