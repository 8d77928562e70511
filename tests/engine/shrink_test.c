/* Whatever seed finds a failure, the shrinker must end at the one simplest case. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "src/conform/cases/drive.h"
#include "src/conform/cases/shrink.h"

typedef bool predicate(dc_case *c);

typedef struct {
    predicate *fails;
    dc_case *c;
    size_t calls;
} subject;

static bool still_fails(dc_tape *candidate, void *context)
{
    subject *s = context;
    s->calls++;
    dc_case_play(s->c, *candidate);
    bool fails = s->fails(s->c);
    *candidate = dc_case_tape(s->c);
    return fails;
}

static void find_failure(subject *s, uint64_t *seed)
{
    do
        dc_case_generate(s->c, ++*seed, NULL);
    while (!s->fails(s->c));
}

static void describe(dc_tape tape, char *out)
{
    size_t words = tape.size - tape.text_size;
    for (size_t at = 0; at < words; at += DC_WORD_SIZE)
        out += sprintf(out, "%u ", dc_word_read(tape.bytes + at));
    sprintf(out, "'%.*s'", (int)tape.text_size, tape.bytes + words);
}

static void expect_minimum(predicate *fails, const char *minimum)
{
    subject s = {fails, dc_case_new(), 0};
    uint64_t seed = 0;
    for (int round = 0; round < 30; round++) {
        find_failure(&s, &seed);
        dc_shrunk shrunk = dc_shrink(dc_case_tape(s.c), still_fails, &s, 20000);
        dc_tape tape = {shrunk.bytes, shrunk.size, 0};
        cr_assert(still_fails(&tape, &s));
        char text[2048];
        describe(tape, text);
        cr_assert_str_eq(text, minimum, "seed %d gave %s", (int)seed, text);
        free(shrunk.bytes);
    }
    dc_case_free(s.c);
}

static bool over_a_threshold(dc_case *c)
{
    dc_draw(c, "bystander", 1000);
    return dc_draw(c, "value", UINT32_MAX) >= 123456789;
}

static bool has_two_bits(dc_case *c)
{
    return (dc_draw(c, "value", UINT32_MAX) & 0x01020000) == 0x01020000;
}

static bool equal_and_large(dc_case *c)
{
    uint32_t first = dc_draw(c, "first", 100000);
    return dc_draw(c, "second", 100000) == first && first >= 77;
}

static bool list_is_unsorted(dc_case *c)
{
    uint32_t last = 0;
    bool unsorted = false;
    for (size_t count = 0; dc_draw_more(c, "more", count, 40); count++) {
        uint32_t item = dc_draw(c, "item", 1000);
        unsorted |= item < last;
        last = item;
    }
    return unsorted;
}

static bool counted_list_has_a_large_item(dc_case *c)
{
    bool found = false;
    for (uint32_t left = dc_draw(c, "length", 12); left > 0; left--)
        found |= dc_draw(c, "item", 1000) > 900;
    return found;
}

static bool text_has_a_range(dc_case *c)
{
    dc_draw(c, "bystander", 1000);
    return strstr(dc_draw_rest(c, "text", NULL), "0-");
}

Test(shrink, finds_a_threshold)
{
    expect_minimum(over_a_threshold, "0 123456789 ''");
}

Test(shrink, clears_needless_bits)
{
    expect_minimum(has_two_bits, "16908288 ''");
}

Test(shrink, lowers_equal_values_together)
{
    expect_minimum(equal_and_large, "77 77 ''");
}

Test(shrink, deletes_items)
{
    expect_minimum(list_is_unsorted, "1 1 1 0 0 ''");
}

Test(shrink, deletes_items_of_a_counted_list)
{
    expect_minimum(counted_list_has_a_large_item, "1 901 ''");
}

Test(shrink, deletes_text)
{
    expect_minimum(text_has_a_range, "0 '0-'");
}

Test(shrink, keeps_to_its_budget_and_returns_a_failure)
{
    for (size_t budget = 0; budget < 20; budget++) {
        subject s = {over_a_threshold, dc_case_new(), 0};
        find_failure(&s, &(uint64_t){0});
        dc_shrunk shrunk = dc_shrink(dc_case_tape(s.c), still_fails, &s, budget);
        cr_expect(s.calls == budget && shrunk.attempts == budget);
        dc_tape tape = {shrunk.bytes, shrunk.size, 0};
        cr_expect(still_fails(&tape, &s));
        free(shrunk.bytes);
        dc_case_free(s.c);
    }
}

static bool has_a_seven(dc_tape *candidate, void *unused)
{
    (void)unused;
    return memchr(candidate->bytes, 7, candidate->size);
}

Test(shrink, needs_no_record_from_its_caller)
{
    uint8_t bytes[403];
    memset(bytes, 0xff, sizeof bytes);
    bytes[200] = 7;
    dc_shrunk shrunk = dc_shrink((dc_tape){bytes, sizeof bytes, 0}, has_a_seven, NULL, 1000);
    cr_expect(shrunk.size == 4 && dc_word_read(shrunk.bytes) == 7);
    free(shrunk.bytes);
}
