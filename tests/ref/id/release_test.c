#include <criterion/criterion.h>

#include "props/devid/model.h"
#include "ref/release.h"

static void expect_facts(const dc_series *series, uint32_t version)
{
    cr_expect_eq(series->interface_version, model_interface_version(version), "%u", version);
    uint32_t types = version >= 50200   ? 10
                     : version >= 30700 ? 9
                     : version >= 30300 ? 8
                     : version >= 30100 ? 7
                                        : 0;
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

static bool has(uint32_t version, dc_trait trait)
{
    return dc_release_has((dc_release){.version = version}, trait);
}

Test(release, each_trait_begins_and_ends_where_kokkos_changed)
{
    static const struct {
        dc_trait trait;
        uint32_t first, gone; /* 0 for "from the start" and for "still there" */
    } rows[DC_TRAIT_LIMIT] = {
        {DC_TRAIT_TYPE_CODES, 30100, 0},
        {DC_TRAIT_TUNING_EVENTS, 30200, 0},
        {DC_TRAIT_DUAL_VIEW_EVENTS, 30300, 0},
        {DC_TRAIT_METADATA, 30400, 0},
        {DC_TRAIT_TOOL_SETTINGS, 30400, 0},
        {DC_TRAIT_TOOL_FLAGS, 30400, 0},
        {DC_TRAIT_FENCE_EVENTS, 30500, 0},
        {DC_TRAIT_PARSES_ARGS_TWICE, 30600, 0},
        {DC_TRAIT_TOOLS_LIBS_VARIABLE, 30700, 0},
        {DC_TRAIT_PLATFORM_METADATA, 40100, 0},
        {DC_TRAIT_PLAIN_BACKEND_NAME, 40500, 0},
        {DC_TRAIT_SYCL_DEVICE_IN_ID, 40000, 0},
        {DC_TRAIT_SEVERAL_CUDA_DEVICES, 40300, 0},
        {DC_TRAIT_SEVERAL_HIP_DEVICES, 40600, 0},
        {DC_TRAIT_OPENMPTARGET, 0, 50100},
        {DC_TRAIT_HBW_SPACE, 0, 40300},
        {DC_TRAIT_SYCL_SHARED_SPACE, 30400, 0},
        {DC_TRAIT_SYCL_HOST_SPACE, 30500, 0},
        {DC_TRAIT_HIP_MANAGED_SPACE, 30700, 0},
        {DC_TRAIT_FIRST_DEVICE_FLAGS, 0, 40300},
        {DC_TRAIT_SECOND_DEVICE_FLAGS, 30100, 40300},
        {DC_TRAIT_DEVICE_ID_FLAG, 30100, 0},
        {DC_TRAIT_DEVICE_LIST, 30700, 0},
        {DC_TRAIT_CTEST_GROUPS, 30100, 0},
        {DC_TRAIT_RANK_MUST_PARSE, 30200, 0},
        {DC_TRAIT_NEGATIVE_RANK_IS_NONE, 40000, 0},
        {DC_TRAIT_DEVICE_ID_QUERY, 40100, 0},
        {DC_TRAIT_NUM_DEVICES_QUERY, 40300, 0},
        {DC_TRAIT_READS_HYDRA_AND_PMI, 30701, 0},
        {DC_TRAIT_READS_PALS, 50100, 0},
        {DC_TRAIT_ALWAYS, 0, 0},
        {DC_TRAIT_NEVER, 0, 0},
        {DC_TRAIT_NUMA_SETTINGS, 0, 30700},
        {DC_TRAIT_CHECKS_SETTINGS, 30700, 0},
        {DC_TRAIT_DEPRECATED_THREAD_FLAGS, 30700, 40300},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_trait trait = rows[i].trait;
        uint32_t first = rows[i].first, gone = rows[i].gone;
        cr_expect_eq(trait, i, "the values are fixed");
        if (trait == DC_TRAIT_NEVER)
            continue;
        cr_expect(has(first, trait) && (!first || !has(first - 1, trait)), "start of %zu", i);
        cr_expect(gone ? has(gone - 1, trait) && !has(gone, trait) : has(999999, trait),
                  "end of %zu", i);
    }
    cr_expect(!has(0, DC_TRAIT_NEVER) && !has(1, DC_TRAIT_NEVER));
}
