#include "src/conform/cases/case.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "src/conform/cases/drive.h"
#include "src/conform/cases/generate.h"

#define SITUATION_MAX 256

/* Megabytes of address space, of which only the pages that a case reaches are ever touched. */
typedef struct {
    size_t size, text_size;
    const char *text_name;
    dc_case_result result;
    size_t situation_count;
    struct {
        const char *name;
        bool reached;
    } situations[SITUATION_MAX];
    uint8_t tape[DC_TAPE_MAX];
    const char *names[DC_TAPE_MAX / DC_WORD_SIZE];
} shared_record;

struct dc_case {
    shared_record *record;
    bool seeded;
    dc_generator generator;
    dc_tape source;
    char *text; /* allocated to fit, so that a sanitizer sees a parser read past its end */
};

dc_case *dc_case_new(void)
{
    dc_case *c = calloc(1, sizeof *c);
    if (!c)
        return NULL;
    c->record =
        mmap(NULL, sizeof *c->record, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (c->record != MAP_FAILED)
        return c;
    free(c);
    return NULL;
}

void dc_case_free(dc_case *c)
{
    if (!c)
        return;
    munmap(c->record, sizeof *c->record);
    free(c->text);
    free(c);
}

static void restart(dc_case *c, bool seeded)
{
    free(c->text);
    c->text = NULL;
    c->seeded = seeded;
    c->record->size = c->record->text_size = 0;
    c->record->text_name = NULL;
    c->record->result = (dc_case_result){0};
}

void dc_case_play(dc_case *c, dc_tape tape)
{
    restart(c, false);
    c->source = tape;
    if (tape.size > DC_TAPE_MAX)
        c->source.size = DC_TAPE_MAX;
}

void dc_case_generate(dc_case *c, uint64_t seed, const dc_samples *samples)
{
    restart(c, true);
    c->generator = dc_generator_start(seed, samples);
}

static bool exhausted(const dc_case *c)
{
    return c->record->text_name || c->record->size == DC_TAPE_MAX;
}

static uint32_t next_word(const dc_case *c)
{
    size_t at = c->record->size;
    if (at + DC_WORD_SIZE <= c->source.size)
        return dc_word_read(c->source.bytes + at);
    uint32_t word = 0;
    for (size_t i = c->source.size; i > at; i--)
        word = word << 8 | c->source.bytes[i - 1];
    return word;
}

static uint32_t record_word(dc_case *c, const char *name, uint32_t word)
{
    shared_record *record = c->record;
    record->names[record->size / DC_WORD_SIZE] = name;
    dc_word_write(record->tape + record->size, word);
    record->size += DC_WORD_SIZE;
    return word;
}

uint32_t dc_draw(dc_case *c, const char *name, uint32_t max)
{
    if (exhausted(c))
        return 0;
    uint32_t word = c->seeded ? dc_generate_word(&c->generator, max) : next_word(c);
    return record_word(c, name, word <= max ? word : word % (max + 1));
}

bool dc_draw_more(dc_case *c, const char *name, size_t count, size_t cap)
{
    if (exhausted(c))
        return false;
    /* A full list still takes a word, so that deleting an item leaves later draws in place. Most
     * words say yes, or a fuzzer's lists would be short. */
    bool more = count < cap &&
                (c->seeded ? dc_generate_more(&c->generator, cap - count) : next_word(c) % 8 != 0);
    return record_word(c, name, more);
}

static void record_text(dc_case *c, const char *name)
{
    shared_record *record = c->record;
    if (c->seeded) {
        record->text_size =
            dc_generate_text(&c->generator, record->tape, record->size, DC_TAPE_MAX);
    } else if (c->source.size > record->size) {
        record->text_size = c->source.size - record->size;
        memmove(record->tape + record->size, c->source.bytes + record->size, record->text_size);
    }
    c->text = malloc(record->text_size + 1);
    if (!c->text)
        abort();
    memcpy(c->text, record->tape + record->size, record->text_size);
    c->text[record->text_size] = '\0';
    record->size += record->text_size;
    record->text_name = name;
}

const char *dc_draw_rest(dc_case *c, const char *name, size_t *size)
{
    bool taken = c->record->text_name;
    if (!taken)
        record_text(c, name);
    if (size)
        *size = taken ? 0 : c->record->text_size;
    return taken ? "" : c->text;
}

void dc_cover(dc_case *c, const char *situation, bool reached)
{
    if (!c->seeded)
        return;
    shared_record *record = c->record;
    size_t i = 0;
    while (i < record->situation_count && strcmp(record->situations[i].name, situation))
        i++;
    if (!dc_case_check(c, i < SITUATION_MAX, __FILE__, __LINE__, "at most 256 situations"))
        return;
    record->result.checks--; /* that one was the engine's, and says nothing of the subject */
    record->situation_count += i == record->situation_count;
    record->situations[i].name = situation;
    record->situations[i].reached |= reached;
}

void dc_discard(dc_case *c)
{
    c->record->result.discarded = true;
}

bool dc_case_check(dc_case *c, bool holds, const char *file, int line, const char *condition)
{
    dc_case_result *result = &c->record->result;
    result->checks++;
    if (!holds && !result->file) {
        result->file = file;
        result->line = line;
        result->condition = condition;
    }
    return holds;
}

dc_tape dc_case_tape(const dc_case *c)
{
    return (dc_tape){c->record->tape, c->record->size, c->record->text_size};
}

const char *dc_case_draw_name(const dc_case *c, size_t index)
{
    const shared_record *record = c->record;
    size_t words = (record->size - record->text_size) / DC_WORD_SIZE;
    return index < words ? record->names[index] : index == words ? record->text_name : NULL;
}

dc_case_result dc_case_judged(const dc_case *c)
{
    return c->record->result;
}

const char *dc_case_unreached(const dc_case *c)
{
    for (size_t i = 0; i < c->record->situation_count; i++)
        if (!c->record->situations[i].reached)
            return c->record->situations[i].name;
    return NULL;
}
