#include "src/command/run/word.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/command/memory/pool.h"

char *dc_word_format(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return dc_memory_or_stop(length < 0 ? NULL : text);
}

const char *dc_word_after(const char *word, const char *prefix)
{
    return strncmp(word, prefix, strlen(prefix)) ? NULL : word + strlen(prefix);
}

void dc_word_replace_from(char **word, const char *from, char *replacement)
{
    *word = dc_word_format("%.*s%s", (int)(from - *word), *word, replacement);
    free(replacement);
}

void dc_word_export(const char *name, char *value)
{
    setenv(name, value, 1);
    free(value);
}
