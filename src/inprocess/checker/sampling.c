#include "src/inprocess/checker/sampling.h"

#include <string.h>

#include "ref/status.h"
#include "src/base/text/hash.h"

#define COUNT_BITS 7u

bool dc_sampling_chooses(dc_sampling *sampling, dc_call call, const char *label, uint32_t devid)
{
    /* A wait that went unseen would leave a launch in flight, and a sound fence suspect. */
    if (call == DC_CALL_FENCE)
        return true;
    uint64_t hash = dc_hash_words(devid, label, strlen(label));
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
