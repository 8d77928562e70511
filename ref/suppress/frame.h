/* A frame of a stack, and whose code it is. All pure. */
#ifndef DC_FRAME_H
#define DC_FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *function; /* without parameters or template arguments; NULL if not known */
    const char *file;     /* of the source; NULL if not known */
    int64_t line;         /* DC_NONE if not known */
    const char *module;   /* the program or shared library; NULL if not known */
    int64_t offset;       /* from the function's start, or from the module's if that is not known */
} dc_frame;

/* The call site: the innermost frame that does not belong to Kokkos, a GPU vendor's libraries, the
 * C and C++ libraries or devcheck. NULL if there is none. */
const dc_frame *dc_frame_call_site(const dc_frame *stack, size_t depth);

/* Whether two frames are one place in the source, although a compiler may have copied it and a
 * linker may have put it into many programs. Two NULLs are the same. */
bool dc_frame_is_same_site(const dc_frame *a, const dc_frame *b);

/* What follows the last slash. NULL reads as empty. */
const char *dc_frame_file_name(const char *path);

#endif
