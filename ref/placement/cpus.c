#include "ref/placement/cpus.h"

#include <string.h>

#include "ref/number.h"
#include "ref/setting.h"

void dc_cpus_add(dc_cpus *cpus, uint32_t cpu)
{
    if (cpu < DC_CPUS_MAX)
        cpus->words[cpu / 64] |= UINT64_C(1) << cpu % 64;
}

bool dc_cpus_has(const dc_cpus *cpus, uint32_t cpu)
{
    return cpu < DC_CPUS_MAX && cpus->words[cpu / 64] >> cpu % 64 & 1;
}

static dc_status read_mask(dc_span digits, dc_cpus *cpus)
{
    static const char hexadecimal[] = "0123456789abcdef";
    if (strspn(digits.start, "0123456789abcdefABCDEF") != digits.length)
        return DC_ERR_SYNTAX;
    for (size_t bit = 4 * digits.length; bit-- > 0;) {
        char digit = digits.start[digits.length - 1 - bit / 4];
        if (!((strchr(hexadecimal, digit | 32) - hexadecimal) >> bit % 4 & 1))
            continue;
        if (bit >= DC_CPUS_MAX)
            return DC_ERR_RANGE;
        dc_cpus_add(cpus, (uint32_t)bit);
    }
    return dc_cpus_common(cpus, cpus) ? DC_OK : DC_ERR_SYNTAX;
}

static dc_status read_cpu(const char **text, uint32_t *out)
{
    *text += strspn(*text, DC_BLANKS);
    if (**text < '0' || **text > '9')
        return DC_ERR_SYNTAX;
    dc_number number = dc_number_read(*text);
    *text = number.end;
    *out = (uint32_t)number.value;
    return number.fits_int && number.value < DC_CPUS_MAX ? DC_OK : DC_ERR_RANGE;
}

static dc_status read_list(const char *text, dc_cpus *cpus)
{
    do {
        uint32_t first = 0;
        dc_status status = read_cpu(&text, &first);
        uint32_t last = first;
        if (status == DC_OK && *text == '-') {
            text++;
            status = read_cpu(&text, &last);
        }
        if (status != DC_OK)
            return status;
        if (last < first || (*text && *text != ','))
            return DC_ERR_SYNTAX;
        while (first <= last)
            dc_cpus_add(cpus, first++);
    } while (*text++);
    return DC_OK;
}

dc_status dc_cpus_parse(const char *text, dc_cpus *out)
{
    dc_cpus cpus = {{0}};
    dc_span span = dc_setting_trim(text);
    bool is_mask = span.start[0] == '0' && (span.start[1] | 32) == 'x';
    dc_status status = is_mask ? read_mask((dc_span){span.start + 2, span.length - 2}, &cpus)
                               : read_list(text, &cpus);
    if (status == DC_OK)
        *out = cpus;
    return status;
}

uint32_t dc_cpus_common(const dc_cpus *a, const dc_cpus *b)
{
    uint32_t count = 0;
    for (size_t i = 0; i < DC_COUNT(a->words); i++)
        for (uint64_t both = a->words[i] & b->words[i]; both; both &= both - 1)
            count++;
    return count;
}

dc_distance dc_cpus_distance(const dc_cpus *rank, const dc_surroundings *gpu)
{
    uint32_t beside = dc_cpus_common(rank, &gpu->beside);
    if (beside > 0)
        return 2 * beside > dc_cpus_common(rank, rank) ? DC_BESIDE : DC_PARTLY_BESIDE;
    return dc_cpus_common(rank, &gpu->package) > 0 ? DC_SAME_PACKAGE : DC_ELSEWHERE;
}
