/* Interposing from a library that was not preloaded, by rewriting the slots through which loaded
 * objects call the functions that they import. ELF with RELA relocations only. */
#ifndef DC_IMPORTS_H
#define DC_IMPORTS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name;
    void *replacement;
    void **original; /* a hook whose original is NULL is left out */
} dc_hook;

/* Redirects these imports in every loaded object. An object's calls to a function that it defines
 * itself are left alone. Call it again to cover objects loaded since; that is cheap if there are
 * none. The hooks are never taken out. False if a slot could not be written. Thread-safe, for one
 * set of hooks. */
bool dc_imports_redirect(const dc_hook *hooks, size_t count);

#endif
