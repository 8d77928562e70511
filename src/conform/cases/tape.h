/* The stored form of a case: a 32-bit little-endian word for each draw, then any raw text. */
#ifndef DC_TAPE_H
#define DC_TAPE_H

#include <stddef.h>
#include <stdint.h>

#define DC_WORD_SIZE ((size_t)4)
#define DC_TAPE_MAX ((size_t)1 << 20) /* bytes; a longer tape is read as if it ended here */

/* A view: it owns nothing. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
    size_t text_size; /* how many of the last bytes dc_draw_rest took; 0 if that is not known */
} dc_tape;

static inline uint32_t dc_word_read(const uint8_t *at)
{
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline void dc_word_write(uint8_t *at, uint32_t word)
{
    at[0] = (uint8_t)word;
    at[1] = (uint8_t)(word >> 8);
    at[2] = (uint8_t)(word >> 16);
    at[3] = (uint8_t)(word >> 24);
}

#endif
