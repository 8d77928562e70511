/* Appends the name of each callback to the file LOG. With FAIL_AFTER_ALL it aborts at the end of a
 * run that had every callback which one can have, so that a reproducer must hold them all. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/conform/player/player.h"

#define DC_ONLY(callback) ((uint64_t)1 << (callback))

static _Atomic uint64_t seen;

static void note(dc_callback callback, const char *name)
{
    static const char *path;
    if (callback == DC_ON_init_library)
        path = getenv("LOG");
    FILE *file = path ? fopen(path, "a") : NULL;
    if (file) {
        fprintf(file, "%s\n", name);
        fclose(file);
    }
    seen |= DC_ONLY(callback) | DC_ONLY(DC_ON_print_help);
    if (callback == DC_ON_finalize_library && getenv("FAIL_AFTER_ALL") &&
        seen == DC_ONLY(DC_CALLBACK_COUNT) - 1)
        abort();
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define LOG(name, parameters, arguments)                                                           \
    void kokkosp_##name parameters                                                                 \
    {                                                                                              \
        note(DC_ON_##name, #name);                                                                 \
    }
DC_CALLBACKS(LOG) /* NOLINT(misc-unused-parameters) */
