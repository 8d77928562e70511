/* FNV-1a, for tables and names; it is no defence against a chosen collision. Pure. */
#ifndef DC_HASH_H
#define DC_HASH_H

#include <stddef.h>
#include <stdint.h>

#define DC_HASH_START UINT64_C(0xCBF29CE484222325)

static inline uint64_t dc_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}

static inline uint64_t dc_hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = dc_hash_bytes(hash, text, 1);
    return hash;
}

#endif
