#include "src/base/text/format.h"

#include <stdio.h>
#include <string.h>

void dc_append_list(char *text, size_t size, const char *format, va_list arguments)
{
    size_t length = strlen(text);
    vsnprintf(text + length, size - length, format, arguments);
}

void dc_append(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    dc_append_list(text, size, format, arguments);
    va_end(arguments);
}
