/* A Criterion test for each property of one library. bazel/property.bzl defines DC_LISTED. */
#include <criterion/criterion.h>

#include "props/engine/runner.h"

static bool holds(const dc_property_info *property)
{
    dc_runner runner = dc_runner_open(property);
    bool held = dc_run_test(&runner);
    dc_runner_close(&runner);
    return held;
}

#define DC_EACH(name)                                                                              \
    extern const dc_property_info dc_property_##name;                                              \
    Test(property, name)                                                                           \
    {                                                                                              \
        cr_assert(holds(&dc_property_##name));                                                     \
    }
DC_LISTED
#undef DC_EACH

/* The linker's bounds of the section that DC_PROPERTY fills. */
extern const dc_property_info *const __start_dc_properties[], *const __stop_dc_properties[];

Test(properties, are_all_listed_and_so_fuzzed)
{
#define DC_EACH(name) &dc_property_##name,
    const dc_property_info *const listed[] = {DC_LISTED NULL};
    for (const dc_property_info *const *defined = __start_dc_properties;
         defined < __stop_dc_properties; defined++) {
        size_t i = 0;
        while (listed[i] && listed[i] != *defined)
            i++;
        cr_expect(listed[i], "add %s to props/properties.bzl", (*defined)->name);
    }
}
