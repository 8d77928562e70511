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

json_t *dc_binary_frames(dc_binary *binary, uint64_t address)
{
    (void)binary;
    (void)address;
    return NULL;
}
