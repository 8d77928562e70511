#include <criterion/criterion.h>

#include "src/conform/cases/drive.h"

static dc_case *c;

static void make_case(void)
{
    c = dc_case_new();
}

static void free_case(void)
{
    dc_case_free(c);
}

TestSuite(cases, .init = make_case, .fini = free_case);

#define PLAY(text) dc_case_play(c, (dc_tape){(const uint8_t *)(text), sizeof(text) - 1, 0})

Test(cases, words_are_little_endian_reduced_and_zero_past_the_end)
{
    PLAY("\x01\x02\x03\x04"
         "\x17\0\0\0"
         "\x01\x01");
    cr_expect_eq(dc_draw(c, "whole", UINT32_MAX), 0x04030201);
    cr_expect_eq(dc_draw(c, "reduced", 9), 3);
    cr_expect_eq(dc_draw(c, "partial", 1000), 257);
    cr_expect_eq(dc_draw(c, "past the end", 1000), 0);
    cr_expect_not(dc_draw_more(c, "more", 0, 5));
    cr_expect_eq(dc_case_tape(c).size, 20);
    cr_expect_eq(dc_word_read(dc_case_tape(c).bytes + 4), 3);
    cr_expect_str_eq(dc_case_draw_name(c, 1), "reduced");
    cr_expect_null(dc_case_draw_name(c, 5));
}

Test(cases, the_rest_is_raw_and_ends_the_tape)
{
    PLAY("\x01\0\0\0a\0b");
    size_t size;
    cr_expect(dc_draw_more(c, "more", 0, 1));
    const char *text = dc_draw_rest(c, "text", &size);
    cr_expect(size == 3 && !memcmp(text, "a\0b", 4));
    cr_expect_eq(dc_draw(c, "late", 9), 0);
    cr_expect_eq(*dc_draw_rest(c, "late text", &size), 0);
    cr_expect(size == 0 && dc_case_tape(c).size == 7 && dc_case_tape(c).text_size == 3);
}

Test(cases, a_case_that_never_stops_drawing_gets_zeros)
{
    dc_case_generate(c, 1, NULL);
    for (size_t i = 0; i < DC_TAPE_MAX / DC_WORD_SIZE; i++)
        dc_draw(c, "word", UINT32_MAX);
    cr_expect_eq(dc_draw(c, "word", UINT32_MAX), 0);
    cr_expect_eq(*dc_draw_rest(c, "text", NULL), 0);
    cr_expect_eq(dc_case_tape(c).size, DC_TAPE_MAX);
}

static uint64_t digest_of_draws(void)
{
    uint64_t digest = 0;
    for (size_t count = 0; dc_draw_more(c, "more", count, 9); count++)
        digest = digest * 31 + dc_draw(c, "item", 1u << (3 * count)) + 1;
    size_t size;
    const char *text = dc_draw_rest(c, "text", &size);
    for (size_t i = 0; i < size; i++)
        digest = digest * 31 + (uint8_t)text[i];
    return digest;
}

Test(cases, a_seed_and_its_tape_give_the_same_case)
{
    uint64_t before = 0, changes = 0;
    for (uint64_t seed = 0; seed < 500; seed++) {
        dc_case_generate(c, seed, NULL);
        uint64_t digest = digest_of_draws();
        dc_case_generate(c, seed, NULL);
        cr_assert_eq(digest_of_draws(), digest);
        dc_case_play(c, dc_case_tape(c));
        cr_assert_eq(digest_of_draws(), digest);
        changes += digest != before;
        before = digest;
    }
    cr_expect_gt(changes, 490);
}

Test(cases, seeds_favour_the_edges_and_reach_every_length)
{
    int edges[4] = {0}, lengths[11] = {0}, out_of_range = 0;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        dc_case_generate(c, seed, NULL);
        uint32_t word = dc_draw(c, "word", 1000000);
        out_of_range += word > 1000000;
        if (word < 2 || word > 999998)
            edges[word < 2 ? word : word - 999997]++;
        size_t length = 0;
        while (dc_draw_more(c, "more", length, 10))
            length++;
        lengths[length]++;
    }
    cr_expect_eq(out_of_range, 0);
    for (int i = 0; i < 4; i++)
        cr_expect_gt(edges[i], 80, "edge %d", i);
    for (int i = 0; i <= 10; i++)
        cr_expect_gt(lengths[i], 60, "length %d", i);
}

Test(cases, seeded_text_uses_the_dictionary_and_the_corpus)
{
    dc_tape token = {(const uint8_t *)"TOKEN", 5, 0};
    dc_tape sample = {(const uint8_t *)"wordSAMPLE", 10, 0};
    dc_samples both = {&token, &sample, 1, 1};
    int tokens = 0, samples = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        dc_case_generate(c, seed, &both);
        dc_draw(c, "word", 9);
        const char *text = dc_draw_rest(c, "text", NULL);
        tokens += strstr(text, "TOKEN") != NULL;
        samples += !strcmp(text, "SAMPLE");
    }
    cr_expect(tokens > 50 && samples > 10);
}
