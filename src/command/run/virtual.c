#include "src/command/run/virtual.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Last, because a sanitiser's runtime insists on being preloaded first. */
static bool append(const char *variable, const char *entry)
{
    const char *before = getenv(variable);
    char *after;
    if (asprintf(&after, "%s%s%s", before ? before : "", before && *before ? ":" : "", entry) < 0)
        return false;
    bool done = setenv(variable, after, 1) == 0;
    free(after);
    return done;
}

const char *dc_virtual_prepare(const char *directory, unsigned count)
{
    if (count < 1 || count > DC_VIRTUAL_GPUS_MAX)
        return "the number of virtual GPUs must be from 1 to 128";
    char absolute[PATH_MAX], library[PATH_MAX + sizeof DC_VIRTUAL_LIBRARY], number[16];
    bool exists = realpath(directory, absolute) &&
                  snprintf(library, sizeof library, "%s/" DC_VIRTUAL_LIBRARY, absolute) > 0 &&
                  access(library, R_OK) == 0;
    if (!exists)
        return DC_VIRTUAL_LIBRARY " is missing; it is built only where the CUDA toolkit is found";
    if (strchr(absolute, ':'))
        return "the loader cannot preload " DC_VIRTUAL_LIBRARY " from a path with a colon";

    /* LD_PRELOAD is split at blanks, and LD_LIBRARY_PATH is not. */
    bool preloaded = strchr(absolute, ' ') ? append("LD_LIBRARY_PATH", absolute) &&
                                                 append("LD_PRELOAD", DC_VIRTUAL_LIBRARY)
                                           : append("LD_PRELOAD", library);
    snprintf(number, sizeof number, "%u", count);
    return preloaded && setenv(DC_VIRTUAL_VARIABLE, number, 1) == 0 ? NULL : "out of memory";
}
