/* Builds text in a buffer of fixed size. Thread-safe, and nothing here allocates. */
#ifndef DC_FORMAT_H
#define DC_FORMAT_H

#include <stdarg.h>
#include <stddef.h>

#define DC_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Adds to the string in a buffer of `size` bytes. What does not fit is cut off. */
DC_PRINTF(3) void dc_append(char *text, size_t size, const char *format, ...);
void dc_append_list(char *text, size_t size, const char *format, va_list arguments);

#define DC_APPEND_TO(array, ...) dc_append(array, sizeof(array), __VA_ARGS__)

#endif
