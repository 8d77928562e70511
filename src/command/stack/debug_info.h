/* A file's DWARF. A unit is read only when an address falls into it. For one thread. */
#ifndef DC_DEBUG_INFO_H
#define DC_DEBUG_INFO_H

#include <libelf.h>

#include "src/command/memory/pool.h"
#include "src/command/stack/stack.h"

typedef struct dc_debug_info dc_debug_info;

/* NULL if the file has none. */
dc_debug_info *dc_debug_info_open(Elf *elf);
void dc_debug_info_close(dc_debug_info *info);

/* Adds to the empty list `frames` what it knows of the address, as dc_binary_frames() describes. */
void dc_debug_info_frames(dc_debug_info *info, uint64_t address, dc_pool *pool, dc_frames *frames);

#endif
