/* A program or shared library on disk, which names addresses. It reads local files only. For one
 * thread. */
#ifndef DC_BINARY_H
#define DC_BINARY_H

#include "src/command/memory/pool.h"
#include "src/command/stack/stack.h"

/* The file that a process had loaded. */
typedef struct {
    const char *path;
    const char *build_id; /* in hexadecimal, or NULL if it has none */
    int64_t size, mtime;  /* which then tell whether it has changed; DC_NONE if not known */
} dc_binary_identity;

typedef struct dc_binary dc_binary;

/* NULL, with a static sentence in *why_not, unless that very file can be read. */
dc_binary *dc_binary_open(const dc_binary_identity *identity, const char **why_not);
void dc_binary_close(dc_binary *binary);

/* Adds to the empty list `frames` those at an address, at least one: the functions that were
 * inlined, innermost first, and then the one that holds them. Only that has an offset, and none
 * has a module. Their texts live in `pool`. */
void dc_binary_frames(dc_binary *binary, uint64_t address, dc_pool *pool, dc_frames *frames);

#endif
