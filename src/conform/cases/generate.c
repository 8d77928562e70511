#include "src/conform/cases/generate.h"

#include <string.h>

/* SplitMix64 (Steele, Lea and Flood, 2014): neighbouring seeds give unrelated sequences. */
static uint64_t next(dc_generator *generator)
{
    uint64_t bits = generator->state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

static uint32_t below(dc_generator *generator, uint64_t bound)
{
    return (uint32_t)(next(generator) % bound);
}

dc_generator dc_generator_start(uint64_t seed, const dc_samples *samples)
{
    static const dc_samples none;
    dc_generator generator = {.state = seed, .samples = samples ? samples : &none};
    generator.list_length = below(&generator, 8);
    return generator;
}

/* Bugs live at the ends of a range, beside powers of two, and where two values are equal. */
static uint32_t edgy_word(dc_generator *generator, uint32_t max)
{
    uint32_t power = 1u << below(generator, 32 - (unsigned)__builtin_clz(max));
    switch (below(generator, 16)) {
    case 0:
        return 0;
    case 1:
        return 1;
    case 2:
        return max - 1;
    case 3:
        return max;
    case 4:
        return below(generator, 10);
    case 5:
        return power - 1 + below(generator, 3);
    case 6:
    case 7:
        return power + below(generator, power);
    case 8:
        return generator->recent[below(generator, 4)];
    default:
        return below(generator, (uint64_t)max + 1);
    }
}

uint32_t dc_generate_word(dc_generator *generator, uint32_t max)
{
    /* A small range is a choice among kinds, and has no edges. */
    if (max < 16)
        return below(generator, max + 1);
    uint32_t word = edgy_word(generator, max);
    if (word > max)
        word = below(generator, (uint64_t)max + 1);
    return generator->recent[below(generator, 4)] = word;
}

bool dc_generate_more(dc_generator *generator, size_t room)
{
    if (generator->list_length < 2)
        return below(generator, 4) != 0;
    if (generator->list_length < 7)
        return below(generator, (uint64_t)room + 1) != 0; /* every length is as likely */
    return below(generator, (uint64_t)room * 8) != 0;
}

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} text;

static void insert(text *into, size_t at, const void *bytes, size_t size)
{
    if (size == 0 || size > into->capacity - into->size)
        return;
    memmove(into->bytes + at + size, into->bytes + at, into->size - at);
    memcpy(into->bytes + at, bytes, size);
    into->size += size;
}

static void insert_piece(dc_generator *generator, text *into, size_t at)
{
    static const char common[] = "0123456789012 ,.-=\n";
    const dc_samples *samples = generator->samples;
    uint32_t kind = below(generator, 8);
    if (kind > 2 && samples->token_count > 0) {
        dc_tape token = samples->tokens[below(generator, samples->token_count)];
        insert(into, at, token.bytes, token.size);
    } else if (kind > 0) {
        insert(into, at, &common[below(generator, sizeof common - 1)], 1);
    } else {
        uint8_t any = (uint8_t)next(generator);
        insert(into, at, &any, 1);
    }
}

static void damage(dc_generator *generator, text *subject)
{
    size_t at = below(generator, subject->size + 1), rest = subject->size - at;
    uint32_t kind = below(generator, 8);
    size_t cut = kind == 0 ? rest : kind < 5 ? 1 + below(generator, 3) : 0;
    cut = cut < rest ? cut : rest;
    memmove(subject->bytes + at, subject->bytes + at + cut, rest - cut);
    subject->size -= cut;
    if (kind > 2)
        insert_piece(generator, subject, at);
}

size_t dc_generate_text(dc_generator *generator, uint8_t *tape, size_t start, size_t capacity)
{
    const dc_samples *samples = generator->samples;
    text made = {tape + start, 0, capacity - start};
    if (samples->corpus_count > 0 && below(generator, 2)) {
        /* The sample is a tape too, so its text begins about where this one's does. */
        dc_tape sample = samples->corpus[below(generator, samples->corpus_count)];
        if (sample.size > start)
            insert(&made, 0, sample.bytes + start, sample.size - start);
        for (uint32_t edits = below(generator, 4); edits > 0; edits--)
            damage(generator, &made);
    } else {
        for (size_t room = 24; room > 0 && dc_generate_more(generator, room); room--)
            insert_piece(generator, &made, made.size);
    }
    return made.size;
}
