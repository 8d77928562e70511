#include "ref/number.h"

#include <string.h>

dc_number dc_number_read(const char *text)
{
    text += strspn(text, DC_BLANKS);
    bool negative = *text == '-';
    text += negative || *text == '+';
    size_t digits = strspn(text, "0123456789");
    uint64_t size = 0;
    for (size_t i = 0; i < digits; i++)
        size = size > INT64_MAX / 10 ? UINT64_MAX : size * 10 + (uint64_t)(text[i] - '0');
    bool found = digits > 0;
    return (dc_number){found, .fits_long = found && size <= (uint64_t)INT64_MAX + negative,
                       .fits_int = found && size <= (uint64_t)INT32_MAX + negative,
                       .value = (int32_t)(negative ? -size : size),
                       .end = text + digits + strspn(text + digits, DC_BLANKS)};
}
