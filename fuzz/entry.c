/* The entry point for libFuzzer and AFL++ alike, with DC_TARGET as the dc_property_info. */
#include <stdio.h>
#include <stdlib.h>

#include "src/conform/cases/drive.h"

extern const dc_property_info DC_TARGET;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static dc_case *c;
    if (!c && !(c = dc_case_new()))
        abort();
    dc_case_play(c, (dc_tape){data, size, 0});
    DC_TARGET.run(c);
    dc_case_result result = dc_case_judged(c);
    if (result.file) {
        fprintf(stderr, "%s: failed at %s:%d: %s\n", DC_TARGET.name, result.file, result.line,
                result.condition);
        abort();
    }
    dc_case_play(c, (dc_tape){0}); /* frees the text, or libFuzzer would look for a leak */
    return 0;
}
