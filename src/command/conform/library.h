/* A tool's file, read without running any of it. */
#ifndef DC_LIBRARY_H
#define DC_LIBRARY_H

#include <link.h>
#include <stdbool.h>

typedef struct {
    char *bytes; /* mapped, with zeros after `size` */
    size_t size;
    const ElfW(Shdr) * sections;
    size_t section_count;
} dc_library;

/* False, after a message that says what the file is instead. */
bool dc_library_open(const char *path, dc_library *out);
void dc_library_close(dc_library *library);

typedef struct {
    const char *name;
    bool is_variable, is_weak;
} dc_symbol;

/* Steps through what the library defines and exports; start with *cursor at 0. */
bool dc_library_next_export(const dc_library *library, size_t *cursor, dc_symbol *out);

/* Steps through its constant strings that look like a variable's name and begin with KOKKOS; start
 * with NULL, and stop at NULL. A name may come more than once. */
const char *dc_library_next_setting(const dc_library *library, const char *previous);

#endif
