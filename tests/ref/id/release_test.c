#include <criterion/criterion.h>

#include "props/devid/model.h"
#include "ref/release.h"

static void expect_facts(const dc_series *series, uint32_t version)
{
    cr_expect_eq(series->interface_version, model_interface_version(version), "%u", version);
    uint32_t types = version >= 30700 ? 9 : version >= 30300 ? 8 : version >= 30100 ? 7 : 0;
    cr_expect_eq(series->type_count, types, "%u", version);
    uint32_t rank_variables = version >= 50100 ? 6 : version >= 30701 ? 5 : 3;
    cr_expect_eq(series->rank_variables, rank_variables, "%u", version);
    dc_selection selection = version >= 40300   ? DC_SELECTS_LIST_ONLY
                             : version >= 30700 ? DC_SELECTS_FROM_LIST
                             : version >= 30400 ? DC_SELECTS_ORDINAL
                                                : DC_SELECTS_ON_REQUEST;
    cr_expect_eq(series->selection, selection, "%u", version);
}

Test(release, the_table_has_every_release_once_and_in_order)
{
    int seen = 0;
    const dc_series *series;
    for (size_t i = 0; (series = dc_release_series(i)); i++) {
        cr_assert_leq(series->first, series->last);
        for (uint32_t version = series->first; version <= series->last; version++) {
            cr_assert_lt(seen, MODEL_RELEASE_COUNT);
            cr_assert_eq(version, model_releases[seen++]);
            expect_facts(series, version);
        }
    }
    cr_expect_eq(seen, MODEL_RELEASE_COUNT);
}

Test(release, the_newest_is_the_last)
{
    dc_release newest = dc_release_newest();
    cr_expect_eq(newest.version, model_releases[MODEL_RELEASE_COUNT - 1]);
    cr_expect(newest.known && newest.exact && newest.series->last == newest.version);
}

static void expect_version(const char *text, uint32_t version, bool known)
{
    dc_release release;
    cr_assert_eq(dc_release_parse(text, &release), DC_OK, "%s", text);
    cr_expect_eq(release.version, version, "%s", text);
    cr_expect_eq(release.known, known, "%s", text);
}

Test(release, is_read_as_people_spell_it)
{
    expect_version("4.6.01", 40601, true);
    expect_version("4.6.1", 40601, true);
    expect_version("4.6", 40602, true);
    expect_version("\tv4.6.00\r\n", 40600, true);
    expect_version("2.9", 20900, true);
    expect_version("4.6.99", 40699, false);
    expect_version("3.8", 30800, false);
    expect_version("2.99", 29900, false);
    expect_version("99.99.99", 999999, false);
}

Test(release, refuses_what_is_none)
{
    dc_release release;
    const char *const texts[] = {"", "4", "4.", "4.6.", "4.600", "4,6", "4.6.1.0", "4.6 1", "-4.6"};
    for (size_t i = 0; i < DC_COUNT(texts); i++)
        cr_expect_eq(dc_release_parse(texts[i], &release), DC_ERR_SYNTAX, "%s", texts[i]);
    cr_expect_eq(dc_release_parse("2.8.99", &release), DC_ERR_RANGE);
}

static void expect_spelling(uint32_t version, const char *text)
{
    dc_release_name name = dc_release_spell(version);
    cr_expect_str_eq(name.text, text);
}

Test(release, is_spelt_as_kokkos_does)
{
    expect_spelling(40601, "4.6.01");
    expect_spelling(49909, "4.99.09");
    expect_spelling(50000, "5.0.0");
    expect_spelling(50902, "5.9.2");
    expect_spelling(101010, "10.10.10");
    expect_spelling(999999, "99.99.99");
    expect_spelling(UINT32_MAX, "96.72.95");
}
