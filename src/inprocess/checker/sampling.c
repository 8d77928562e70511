#include "src/inprocess/checker/sampling.h"

#include <string.h>

#include "ref/status.h"

#define COUNT_BITS 7u
#define MIX UINT64_C(0x9E3779B97F4A7C15)

/* A word at a time, since C++ makes labels of hundreds of bytes. */
static uint64_t hash_of(const char *label, uint32_t devid)
{
    uint64_t hash = devid, word = 0;
    size_t length = strlen(label);
    for (; length >= sizeof word; length -= sizeof word, label += sizeof word) {
        memcpy(&word, label, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * MIX;
    }
    for (word = 1; *label; label++)
        word = word << 8 | (unsigned char)*label;
    hash = (hash * MIX ^ word) * MIX;
    return (hash ^ hash >> 32) * MIX;
}

bool dc_sampling_chooses(dc_sampling *sampling, dc_call call, const char *label, uint32_t devid)
{
    /* A wait that went unseen would leave a launch in flight, and a sound fence suspect. */
    if (call == DC_CALL_FENCE)
        return true;
    uint64_t hash = hash_of(label, devid);
    uint32_t *seen = &sampling->seen[(hash >> 40) % DC_COUNT(sampling->seen)];
    uint32_t tag = (uint32_t)(hash >> 8) & ~COUNT_BITS;
    if ((*seen & ~COUNT_BITS) != tag)
        *seen = tag;
    if ((*seen & COUNT_BITS) < DC_SAMPLING_FIRST) {
        ++*seen;
        return true;
    }
    /* Knuth's generator for MMIX. A fixed stride could fall in step with the program's loop. */
    sampling->random = sampling->random * UINT64_C(6364136223846793005) + 1442695040888963407;
    return (sampling->random >> 40) % DC_SAMPLING_ONE_IN == 0;
}
