#include <criterion/criterion.h>
#include <string.h>

#include "src/command/placement/explain.h"

Test(explain, every_reason_has_a_sentence_that_fits)
{
    char setting[1000] = "";
    memset(setting, '%', sizeof setting - 1);
    for (dc_why why = 0; why < DC_WHY_LIMIT; why++) {
        json_t *text = dc_reason_text(dc_release_newest(), &(dc_reason){why, setting, INT32_MIN});
        cr_expect(json_string_length(text) > 10 && json_string_length(text) < 350, "%d", why);
        cr_expect_null(strchr(json_string_value(text), '$'));
        json_decref(text);
    }
}
