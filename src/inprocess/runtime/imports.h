/* Interposing from a library that was not preloaded, by rewriting the slots through which loaded
 * objects call the functions that they import. ELF with RELA relocations only. */
#ifndef DC_IMPORTS_H
#define DC_IMPORTS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *const *names;
    size_t count;

    /* What a slot for names[index] should lead to instead of `target`, or NULL to leave it. The
     * target is what the slot leads to now, which may be an earlier answer, or else what the loader
     * would put there, or NULL. `importer` is the object's handle. Calls do not overlap. */
    void *(*replace)(size_t index, void *target, void *importer);

    _Atomic unsigned long long loads_covered;
    atomic_bool is_busy;
} dc_imports;

/* Redirects these imports in every loaded object, except an object's calls to a function that it
 * defines itself. The hooks are never taken out. False if a slot could not be written. It takes the
 * loader's lock, and returns at once if another thread is at it. */
bool dc_imports_redirect(dc_imports *imports);

/* The same from inside one of the program's calls, for objects that were loaded since. It works on
 * another thread and waits only briefly: a library's constructor holds the loader's lock, and may
 * be waiting for this one. */
bool dc_imports_catch_up(dc_imports *imports);

#endif
