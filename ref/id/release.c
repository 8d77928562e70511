#include "ref/release.h"

/* Up to 4.6.01, from core/src/impl/Kokkos_Profiling_C_Interface.h (the interface version) and
 * Kokkos_Profiling_Interface.hpp (the identifier and DeviceType) of each tag. Later rows follow the
 * changelog and Spack's list of releases; NextSilicon came with 5.2.0. */
static const dc_series table[] = {
    /* first, last, interface, identifier, types, device selection, rank variables */
    {20900, 20900, 20171029, DC_DIALECT_ZERO, 0, DC_SELECTS_ON_REQUEST, 3},
    {30000, 30000, 20171029, DC_DIALECT_ZERO, 0, DC_SELECTS_ON_REQUEST, 3},
    {30100, 30101, 20171029, DC_DIALECT_TYPE_ONLY, 7, DC_SELECTS_ON_REQUEST, 3},
    {30200, 30201, 20200625, DC_DIALECT_TYPE_ONLY, 7, DC_SELECTS_ON_REQUEST, 3},
    {30300, 30301, 20200625, DC_DIALECT_TYPE_ONLY, 8, DC_SELECTS_ON_REQUEST, 3},
    {30400, 30401, 20210225, DC_DIALECT_TYPE_ONLY, 8, DC_SELECTS_ORDINAL, 3},
    {30500, 30500, 20210623, DC_DIALECT_NO_DEVICE, 8, DC_SELECTS_ORDINAL, 3},
    {30600, 30600, 20211015, DC_DIALECT_TYPE_IN_DEVICE, 8, DC_SELECTS_ORDINAL, 3},
    {30601, 30601, 20211015, DC_DIALECT_FULL, 8, DC_SELECTS_ORDINAL, 3},
    {30700, 30700, 20211015, DC_DIALECT_FULL, 9, DC_SELECTS_FROM_LIST, 3},
    {30701, 30702, 20211015, DC_DIALECT_FULL, 9, DC_SELECTS_FROM_LIST, 5},
    {40000, 40001, 20211015, DC_DIALECT_FULL, 9, DC_SELECTS_FROM_LIST, 5},
    {40100, 40100, 20211015, DC_DIALECT_FULL, 9, DC_SELECTS_FROM_LIST, 5},
    {40200, 40201, 20211015, DC_DIALECT_FULL, 9, DC_SELECTS_FROM_LIST, 5},
    {40300, 40301, 20211015, DC_DIALECT_FULL, 9, DC_SELECTS_LIST_ONLY, 5},
    {40400, 40401, 20211015, DC_DIALECT_FULL, 9, DC_SELECTS_LIST_ONLY, 5},
    {40500, 40501, 20240906, DC_DIALECT_FULL, 9, DC_SELECTS_LIST_ONLY, 5},
    {40600, 40602, 20240906, DC_DIALECT_FULL, 9, DC_SELECTS_LIST_ONLY, 5},
    {40700, 40704, 20240906, DC_DIALECT_FULL, 9, DC_SELECTS_LIST_ONLY, 5},
    {50000, 50002, 20240906, DC_DIALECT_FULL, 9, DC_SELECTS_LIST_ONLY, 5},
    {50100, 50101, 20240906, DC_DIALECT_FULL, 9, DC_SELECTS_LIST_ONLY, 6},
    {50200, 50202, 20240906, DC_DIALECT_FULL, 10, DC_SELECTS_LIST_ONLY, 6},
};

#define STILL UINT32_MAX

const dc_trait_range dc_release_traits[DC_TRAIT_LIMIT] = {
    [DC_TRAIT_TYPE_CODES] = {30100, STILL,
                             "3.1.00 impl/Kokkos_Profiling_Interface.hpp, device_id()"},
    [DC_TRAIT_TUNING_EVENTS] = {30200, STILL, "3.2.00 impl/Kokkos_Profiling.cpp, initialize()"},
    [DC_TRAIT_DUAL_VIEW_EVENTS] = {30300, STILL,
                                   "3.3.00 impl/Kokkos_Profiling.cpp, syncDualView()"},
    [DC_TRAIT_METADATA] = {30400, STILL, "3.4.00 impl/Kokkos_Profiling.cpp, declareMetadata()"},
    [DC_TRAIT_TOOL_SETTINGS] = {30400, STILL, "3.4.00 impl/Kokkos_Profiling.cpp, initialize()"},
    [DC_TRAIT_TOOL_FLAGS] = {30400, STILL,
                             "3.4.00 impl/Kokkos_Core.cpp, parse_command_line_arguments()"},
    [DC_TRAIT_FENCE_EVENTS] = {30500, STILL,
                               "3.5.00 impl/Kokkos_Profiling.hpp, profile_fence_event()"},
    [DC_TRAIT_PARSES_ARGS_TWICE] = {30600, STILL,
                                    "3.6.00 impl/Kokkos_Core.cpp, initialize_profiling()"},
    [DC_TRAIT_TOOLS_LIBS_VARIABLE] =
        {30700, STILL, "3.7.00 impl/Kokkos_Profiling.cpp, parse_environment_variables()"},
    [DC_TRAIT_PLATFORM_METADATA] = {40100, STILL,
                                    "4.1.00 impl/Kokkos_Core.cpp, pre_initialize_internal()"},
    [DC_TRAIT_PLAIN_BACKEND_NAME] = {40500, STILL,
                                     "4.5.00 impl/Kokkos_Core.cpp, pre_initialize_internal()"},
    [DC_TRAIT_SYCL_DEVICE_IN_ID] = {40000, STILL, "4.0.00 SYCL/Kokkos_SYCL.cpp, impl_initialize()"},
    [DC_TRAIT_SEVERAL_CUDA_DEVICES] = {40300, STILL,
                                       "4.3.00 Cuda/Kokkos_Cuda_Instance.hpp, cuda_devices"},
    [DC_TRAIT_SEVERAL_HIP_DEVICES] = {40600, STILL,
                                      "4.6.00 HIP/Kokkos_HIP_Instance.hpp, hip_devices"},
    [DC_TRAIT_OPENMPTARGET] = {0, 50100, "5.1.0 CHANGELOG.md, which announces its removal"},
    [DC_TRAIT_HBW_SPACE] = {0, 40300, "4.2.01 Kokkos_HBWSpace.hpp, HBWSpace"},
    [DC_TRAIT_SYCL_SHARED_SPACE] = {30400, STILL,
                                    "3.4.00 Kokkos_SYCL_Space.hpp, SYCLSharedUSMSpace"},
    [DC_TRAIT_SYCL_HOST_SPACE] = {30500, STILL, "3.5.00 Kokkos_SYCL_Space.hpp, SYCLHostUSMSpace"},
    [DC_TRAIT_HIP_MANAGED_SPACE] = {30700, STILL, "3.7.00 Kokkos_HIP_Space.hpp, HIPManagedSpace"},
    [DC_TRAIT_FIRST_DEVICE_FLAGS] = {0, 40300,
                                     "4.2.01 impl/Kokkos_Core.cpp, parse_command_line_arguments()"},
    [DC_TRAIT_SECOND_DEVICE_FLAGS] =
        {30100, 40300, "3.1.00 impl/Kokkos_Core.cpp, parse_command_line_arguments()"},
    [DC_TRAIT_DEVICE_ID_FLAG] = {30100, STILL,
                                 "3.1.00 impl/Kokkos_Core.cpp, parse_command_line_arguments()"},
    [DC_TRAIT_DEVICE_LIST] = {30700, STILL, "3.7.00 impl/Kokkos_Core.cpp, get_visible_devices()"},
    [DC_TRAIT_CTEST_GROUPS] = {30100, STILL, "3.1.00 impl/Kokkos_Core.cpp, get_ctest_gpu()"},
    [DC_TRAIT_RANK_MUST_PARSE] = {30200, STILL, "3.2.00 impl/Kokkos_Core.cpp, get_gpu()"},
    [DC_TRAIT_NEGATIVE_RANK_IS_NONE] = {40000, STILL, "4.0.00 impl/Kokkos_Core.cpp, get_gpu()"},
    [DC_TRAIT_DEVICE_ID_QUERY] = {40100, STILL, "4.1.00 impl/Kokkos_Core.cpp, device_id()"},
    [DC_TRAIT_NUM_DEVICES_QUERY] = {40300, STILL, "4.3.00 impl/Kokkos_Core.cpp, num_devices()"},
    [DC_TRAIT_READS_HYDRA_AND_PMI] = {30701, STILL, "3.7.01 impl/Kokkos_Core.cpp, get_gpu()"},
    [DC_TRAIT_READS_PALS] = {50100, STILL, "5.1.0 CHANGELOG.md, pull request 8895"},
    [DC_TRAIT_NUMA_SETTINGS] = {0, 30700,
                                "3.6.01 impl/Kokkos_Core.cpp, parse_command_line_arguments()"},
    [DC_TRAIT_CHECKS_SETTINGS] = {30700, STILL,
                                  "3.7.00 impl/Kokkos_Command_Line_Parsing.cpp, check_env_bool()"},
    [DC_TRAIT_DEPRECATED_THREAD_FLAGS] =
        {30700, 40300, "4.2.01 impl/Kokkos_Core.cpp, parse_command_line_arguments()"},
    [DC_TRAIT_ALWAYS] = {0, STILL, ""},
    [DC_TRAIT_NEVER] = {0, 0, ""},
};

bool dc_release_has(dc_release release, dc_trait trait)
{
    const dc_trait_range *range = &dc_release_traits[trait];
    return range->since <= release.version && release.version < range->until;
}

const dc_series *dc_release_series(size_t index)
{
    return index < DC_COUNT(table) ? &table[index] : NULL;
}

static dc_release release_of(uint32_t version)
{
    size_t i = DC_COUNT(table) - 1;
    while (table[i].first > version)
        i--;
    return (dc_release){&table[i], version, .known = version <= table[i].last, .exact = true};
}

dc_release dc_release_newest(void)
{
    return release_of(table[DC_COUNT(table) - 1].last);
}

/* One or two digits. */
static bool read_part(const char **text, uint32_t *out)
{
    size_t digits = strspn(*text, "0123456789");
    if (digits < 1 || digits > 2)
        return false;
    for (*out = 0; digits > 0; digits--)
        *out = *out * 10 + (uint32_t)(*(*text)++ - '0');
    return true;
}

static bool skip(const char **text, char wanted)
{
    bool found = **text == wanted;
    *text += found;
    return found;
}

dc_status dc_release_parse(const char *text, dc_release *out)
{
    static const char blanks[] = " \t\r\n";
    uint32_t major, minor, patch = 0;
    text += strspn(text, blanks);
    skip(&text, 'v');
    if (!read_part(&text, &major) || !skip(&text, '.') || !read_part(&text, &minor))
        return DC_ERR_SYNTAX;
    bool has_patch = skip(&text, '.');
    if ((has_patch && !read_part(&text, &patch)) || text[strspn(text, blanks)])
        return DC_ERR_SYNTAX;

    uint32_t version = DC_VERSION(major, minor, patch);
    if (version < table[0].first)
        return DC_ERR_RANGE;
    uint32_t last_listed = release_of(DC_VERSION(major, minor, 99)).series->last;
    *out = release_of(!has_patch && last_listed / 100 == version / 100 ? last_listed : version);
    return DC_OK;
}

dc_release dc_release_detect(uint64_t interface_version, const char *kokkos_version)
{
    dc_release release;
    if (kokkos_version && dc_release_parse(kokkos_version, &release) == DC_OK)
        return release;
    const dc_series *series = dc_release_newest().series;
    while (series > table && series->interface_version > interface_version)
        series--;
    return (dc_release){series, series->last,
                        .known = series->interface_version == interface_version};
}

static char *write_part(char *out, uint32_t part, bool padded)
{
    if (part > 9 || padded)
        *out++ = (char)('0' + part / 10);
    *out++ = (char)('0' + part % 10);
    return out;
}

dc_release_name dc_release_spell(uint32_t version)
{
    dc_release_name name = {""};
    char *end = write_part(name.text, version / 10000 % 100, false);
    *end++ = '.';
    end = write_part(end, version / 100 % 100, false);
    *end++ = '.';
    write_part(end, version % 100, version < DC_VERSION(5, 0, 0));
    return name;
}
