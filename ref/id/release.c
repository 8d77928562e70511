#include "ref/release.h"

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
    {40700, 40702, 20240906, DC_DIALECT_FULL, 9, DC_SELECTS_LIST_ONLY, 5},
    {50000, 50002, 20240906, DC_DIALECT_FULL, 9, DC_SELECTS_LIST_ONLY, 5},
    {50100, 50101, 20240906, DC_DIALECT_FULL, 9, DC_SELECTS_LIST_ONLY, 6},
};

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
