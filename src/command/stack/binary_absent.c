/* For a build without elfutils. */
#include "src/command/stack/binary.h"

dc_binary *dc_binary_open(const dc_binary_identity *identity, const char **why_not)
{
    (void)identity;
    *why_not = "this devcheck was built without elfutils";
    return NULL;
}

void dc_binary_close(dc_binary *binary)
{
    (void)binary;
}

void dc_binary_frames(dc_binary *binary, uint64_t address, dc_pool *pool, dc_frames *frames)
{
    (void)binary, (void)address, (void)pool, (void)frames;
}
