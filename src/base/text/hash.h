/* Hashes for tables and names; they are no defence against a chosen collision. Pure. */
#ifndef DC_HASH_H
#define DC_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define DC_HASH_START UINT64_C(0xCBF29CE484222325)

/* FNV-1a. Files and other processes depend on its values. */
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

/* 2^64 over the golden ratio. The high bits of a number times this depend on all of the number's.
 */
#define DC_HASH_MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

/* Eight bytes at a time, for long keys such as the label of a C++ functor. Use the high bits. */
static inline uint64_t dc_hash_words(uint64_t hash, const void *bytes, size_t size)
{
    const unsigned char *next = bytes;
    uint64_t word;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * DC_HASH_MULTIPLIER;
    }
    for (word = 1; size > 0; size--)
        word = word << 8 | *next++;
    hash = (hash * DC_HASH_MULTIPLIER ^ word) * DC_HASH_MULTIPLIER;
    return (hash ^ hash >> 32) * DC_HASH_MULTIPLIER;
}

#endif
