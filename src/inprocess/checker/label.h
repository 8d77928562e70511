/* Keeps a copy of a label, which dies with Kokkos's begin, for the rare finding that needs it. */
#ifndef DC_CHECKER_LABEL_H
#define DC_CHECKER_LABEL_H

#include <stdalign.h>

#include "ref/findings.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define DC_LABEL_SANITIZED
#endif
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define DC_LABEL_SANITIZED
#endif

#define DC_LABEL_BLOCK 16u
#define DC_LABEL_BLOCKS                                                                            \
    (DC_LABEL_MAX / DC_LABEL_BLOCK + 2) /* enough to tell that it is too long                      \
                                         */

/* Zeroed to begin with. */
typedef struct {
    alignas(DC_LABEL_BLOCK) char bytes[DC_LABEL_BLOCKS * DC_LABEL_BLOCK + 1];
    uint32_t start;
} dc_kept_label;

#if defined(__SSE2__) && !defined(DC_LABEL_SANITIZED)
#include <emmintrin.h>

/* Calls of libc would be half of a kernel's cost. Like strlen(), this reads whole aligned blocks,
 * which never reach into another page. */
static inline void dc_label_keep(dc_kept_label *kept, const char *label)
{
    uint32_t start = kept->start = (uintptr_t)label % DC_LABEL_BLOCK;
    const __m128i *from = (const __m128i *)(const void *)(label - start);
    __m128i *to = (__m128i *)(void *)kept->bytes, block = *from;
    *to = block;
    if (_mm_movemask_epi8(_mm_cmpeq_epi8(block, _mm_setzero_si128())) >> start)
        return;
    for (size_t i = 1; i < DC_LABEL_BLOCKS; i++) {
        to[i] = block = from[i];
        if (_mm_movemask_epi8(_mm_cmpeq_epi8(block, _mm_setzero_si128())))
            return;
    }
}
#else
static inline void dc_label_keep(dc_kept_label *kept, const char *label)
{
    size_t length = strnlen(label, DC_LABEL_MAX + 1);
    memmove(kept->bytes, label, length);
    kept->bytes[length] = '\0';
}
#endif

static inline const char *dc_label_kept(const dc_kept_label *kept)
{
    return kept->bytes + kept->start;
}

#endif
