#include <criterion/criterion.h>

#include "ref/setting.h"

Test(setting, integers_reach_the_limits_of_64_bits_and_no_further)
{
    static const struct {
        const char *text;
        dc_status status;
        int64_t value;
    } rows[] = {
        {"9223372036854775807", DC_OK, INT64_MAX},
        {"-9223372036854775807", DC_OK, -INT64_MAX},
        {"0X7fffffffFFFFFFFF", DC_OK, INT64_MAX},
        {"010", DC_OK, 10},
        {"9223372036854775808", DC_ERR_RANGE, 0},
        {"0x8000000000000000", DC_ERR_RANGE, 0},
        {"99999999999999999999x", DC_ERR_SYNTAX, 0},
        {"0x", DC_ERR_SYNTAX, 0},
        {"1a", DC_ERR_SYNTAX, 0},
        {"0xg", DC_ERR_SYNTAX, 0},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        int64_t value = 0;
        dc_status status = dc_setting_integer(rows[i].text, INT64_MIN, INT64_MAX, &value);
        cr_expect(status == rows[i].status && value == rows[i].value, "%s", rows[i].text);
    }
}

Test(setting, only_letters_have_a_case)
{
    cr_expect(dc_setting_is(dc_setting_trim(" AZ\n"), "az"));
    cr_expect_not(dc_setting_is(dc_setting_trim("@"), "`"));
    cr_expect_not(dc_setting_is(dc_setting_trim("["), "{"));
}
