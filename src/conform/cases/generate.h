/* Where a seeded case gets its values. Private to the engine. */
#ifndef DC_GENERATE_H
#define DC_GENERATE_H

#include "src/conform/cases/drive.h"

typedef struct {
    uint64_t state;
    uint32_t list_length; /* how long this case's lists tend to be */
    uint32_t recent[4];
    const dc_samples *samples;
} dc_generator;

dc_generator dc_generator_start(uint64_t seed, const dc_samples *samples);

uint32_t dc_generate_word(dc_generator *generator, uint32_t max);

/* Whether a list with room for `room` more items gets one. */
bool dc_generate_more(dc_generator *generator, size_t room);

/* Writes text at tape[start] and up to tape[capacity], and returns its size. */
size_t dc_generate_text(dc_generator *generator, uint8_t *tape, size_t start, size_t capacity);

#endif
