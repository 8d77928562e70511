/* A replay program for properties that are each wrong in one way: `planted NAME [OPTION...]`. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "props/engine/replay.h"

static bool draws_a_large_value(dc_case *c)
{
    dc_draw(c, "bystander", 1000);
    bool large = dc_draw(c, "value", 100000) >= 1000;
    return dc_case_check(c, true, __FILE__, __LINE__, "true") && large;
}

static void sound(dc_case *c)
{
    dc_cover(c, "large", draws_a_large_value(c));
}

static void fails(dc_case *c)
{
    DC_CHECK(c, !draws_a_large_value(c));
}

/* The simpler failure is another bug, which must not take the place of the one that was found. */
static void fails_twice(dc_case *c)
{
    uint32_t value = dc_draw(c, "value", 100000);
    DC_CHECK(c, value < 1000);
    DC_CHECK(c, value < 1);
}

static void crashes(dc_case *c)
{
    if (draws_a_large_value(c))
        abort();
}

static void exits(dc_case *c)
{
    if (draws_a_large_value(c))
        exit(0);
}

static void hangs(dc_case *c)
{
    if (dc_draw(c, "value", 100000) >= 2)
        pause();
}

static void misparses(dc_case *c)
{
    DC_CHECK(c, !strstr(dc_draw_rest(c, "text", NULL), "\"\n"));
}

static void keeps_state(dc_case *c)
{
    static int calls;
    dc_draw(c, "value", 9);
    DC_CHECK(c, ++calls < 2);
}

static void checks_nothing(dc_case *c)
{
    dc_cover(c, "anything", dc_draw(c, "value", 1));
}

static void discards(dc_case *c)
{
    if (dc_draw(c, "value", 9) > 0)
        dc_discard(c);
    else
        DC_CHECK(c, true);
}

static void misses_a_situation(dc_case *c)
{
    dc_cover(c, "the impossible", dc_draw(c, "value", 9) > 9);
    DC_CHECK(c, true);
}

#define PLANTED(name)                                                                              \
    {                                                                                              \
#name, name, 200                                                                           \
    }

int main(int argc, char **argv)
{
    static const dc_property_info all[] = {PLANTED(sound),
                                           PLANTED(fails),
                                           PLANTED(fails_twice),
                                           PLANTED(crashes),
                                           PLANTED(exits),
                                           PLANTED(hangs),
                                           PLANTED(misparses),
                                           PLANTED(keeps_state),
                                           PLANTED(checks_nothing),
                                           PLANTED(discards),
                                           PLANTED(misses_a_situation)};
    for (size_t i = 0; argc > 1 && i < sizeof all / sizeof *all; i++)
        if (!strcmp(argv[1], all[i].name))
            return dc_replay_main(&all[i], argc - 1, argv + 1);
    errx(2, "no such property");
}
