#include "src/inprocess/tool/arguments.h"

#include <stdio.h>
#include <stdlib.h>

bool dc_arguments_visit(void (*visit)(const char *word, void *context), void *context)
{
    FILE *file = fopen("/proc/self/cmdline", "re");
    if (!file)
        return false;
    char *word = NULL;
    size_t capacity = 0;
    for (bool first = true; getdelim(&word, &capacity, '\0', file) > 0; first = false)
        if (!first)
            visit(word, context);
    bool whole = feof(file);
    free(word);
    fclose(file);
    return whole;
}
