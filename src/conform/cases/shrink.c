#include "src/conform/cases/shrink.h"

#include <stdlib.h>
#include <string.h>

#define SHORT_RUN 8 /* up to this length every run is tried; longer ones go by halves */

typedef struct {
    uint8_t *best, *draft;
    size_t size, text_size, capacity;
    dc_still_fails *still_fails;
    void *context;
    size_t attempts, budget, gains;
} shrinker;

static bool has_budget(const shrinker *s)
{
    return s->attempts < s->budget;
}

static size_t words_in(size_t size, size_t text_size)
{
    return (size - text_size) / DC_WORD_SIZE;
}

static size_t word_count(const shrinker *s)
{
    return words_in(s->size, s->text_size);
}

static uint32_t word_at(const shrinker *s, size_t index)
{
    return index < word_count(s) ? dc_word_read(s->best + index * DC_WORD_SIZE) : 0;
}

static bool is_simpler(const shrinker *s, dc_tape tape)
{
    size_t words = words_in(tape.size, tape.text_size);
    if (tape.size > s->capacity)
        return false;
    if (words != word_count(s))
        return words < word_count(s);
    for (size_t i = 0; i < words; i++) {
        uint32_t word = dc_word_read(tape.bytes + i * DC_WORD_SIZE);
        if (word != word_at(s, i))
            return word < word_at(s, i);
    }
    return tape.size < s->size;
}

/* Keeps the draft, or what was recorded of it, if that still fails and is simpler. */
static bool attempt(shrinker *s, size_t size, size_t text_size)
{
    dc_tape tape = {s->draft, size, text_size};
    if (!has_budget(s) || !is_simpler(s, tape))
        return false;
    s->attempts++;
    if (!s->still_fails(&tape, s->context) || !is_simpler(s, tape))
        return false;
    memcpy(s->best, tape.bytes, tape.size);
    s->size = tape.size;
    s->text_size = tape.text_size;
    s->gains++;
    return true;
}

static void draft_without(shrinker *s, size_t at, size_t size)
{
    memcpy(s->draft, s->best, at);
    memcpy(s->draft + at, s->best + at + size, s->size - at - size);
}

static size_t shorter(size_t run)
{
    return run > 2 * SHORT_RUN ? run / 2 : run > SHORT_RUN ? SHORT_RUN : run - 1;
}

static bool delete_words(shrinker *s, size_t first, size_t run)
{
    draft_without(s, first * DC_WORD_SIZE, run * DC_WORD_SIZE);
    return attempt(s, s->size - run * DC_WORD_SIZE, s->text_size);
}

/* For a list whose length, or an item whose kind, was drawn just before it. */
static bool delete_counted_words(shrinker *s, size_t first, size_t run)
{
    if (first == 0 || run > SHORT_RUN || word_at(s, first - 1) == 0)
        return false;
    draft_without(s, first * DC_WORD_SIZE, run * DC_WORD_SIZE);
    dc_word_write(s->draft + (first - 1) * DC_WORD_SIZE, word_at(s, first - 1) - 1);
    return attempt(s, s->size - run * DC_WORD_SIZE, s->text_size);
}

static bool zero_words(shrinker *s, size_t first, size_t run)
{
    memcpy(s->draft, s->best, s->size);
    memset(s->draft + first * DC_WORD_SIZE, 0, run * DC_WORD_SIZE);
    return attempt(s, s->size, s->text_size);
}

static bool delete_text(shrinker *s, size_t first, size_t run)
{
    draft_without(s, s->size - s->text_size + first, run);
    return attempt(s, s->size - run, s->text_size - run);
}

static size_t text_size(const shrinker *s)
{
    return s->text_size;
}

static void each_run(shrinker *s, size_t (*length)(const shrinker *),
                     bool (*edit)(shrinker *, size_t first, size_t run))
{
    for (size_t run = length(s); run > 0; run = shorter(run))
        for (size_t first = 0; first + run <= length(s) && has_budget(s);)
            if (!edit(s, first, run))
                first += run > SHORT_RUN ? run : 1;
}

/* Sets word `index` to `value`, and with `twins` every later word that equals it. */
static bool set_word(shrinker *s, size_t index, uint32_t value, bool twins)
{
    size_t changed = 0;
    memcpy(s->draft, s->best, s->size);
    for (size_t i = index; i < word_count(s) && (twins || i == index); i++) {
        if (word_at(s, i) == word_at(s, index)) {
            dc_word_write(s->draft + i * DC_WORD_SIZE, value);
            changed++;
        }
    }
    return changed > twins && attempt(s, s->size, s->text_size);
}

/* Failing need not be monotonic in a word, so small values and single bits go before bisection. */
static void lower_word(shrinker *s, size_t index, bool twins)
{
    for (uint32_t small = 0; small < 4 && small < word_at(s, index); small++)
        set_word(s, index, small, twins);
    for (uint32_t bit = 1u << 31; bit > 0; bit >>= 1)
        if (word_at(s, index) > 4 && word_at(s, index) & bit)
            set_word(s, index, word_at(s, index) & ~bit, twins);
    for (uint32_t low = 4; low < word_at(s, index);) {
        uint32_t middle = low + (word_at(s, index) - low) / 2;
        if (!set_word(s, index, middle, twins))
            low = middle + 1;
    }
}

static void lower_words(shrinker *s, bool twins)
{
    for (size_t i = 0; i < word_count(s) && has_budget(s); i++)
        lower_word(s, i, twins);
}

static void shrink_until_stuck(shrinker *s)
{
    size_t gains;
    do {
        gains = s->gains;
        each_run(s, word_count, delete_words);
        each_run(s, text_size, delete_text);
        each_run(s, word_count, zero_words);
        lower_words(s, false);
        if (s->gains == gains) {
            lower_words(s, true);
            each_run(s, word_count, delete_counted_words);
        }
    } while (s->gains != gains);
}

dc_shrunk dc_shrink(dc_tape failing, dc_still_fails *still_fails, void *context, size_t budget)
{
    size_t size = failing.size, loose = (size - failing.text_size) % DC_WORD_SIZE;
    shrinker s = {.best = malloc(size + 1),
                  .draft = malloc(size + 1),
                  .size = size,
                  .text_size = failing.text_size + loose,
                  .capacity = size,
                  .still_fails = still_fails,
                  .context = context,
                  .budget = budget};
    if (s.best && s.draft) {
        if (size > 0)
            memcpy(s.best, failing.bytes, size);
        shrink_until_stuck(&s);
    } else {
        free(s.best);
        s.best = NULL;
    }
    free(s.draft);
    return (dc_shrunk){s.best, s.size, s.attempts};
}
