/* Settings as people type them. Blanks around a value never matter. All pure. */
#ifndef DC_SETTING_H
#define DC_SETTING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "status.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *start;
    size_t length;
} dc_span;

dc_span dc_setting_trim(const char *text);

/* Whether `span` is `word`, which is in lower case, in any case. */
bool dc_setting_is(dc_span span, const char *word);

/* true, on, yes or a non-zero integer; false, off, no, 0 or nothing. */
DC_MUST_USE dc_status dc_setting_switch(const char *text, bool *out);

/* A whole number from `min` to `max`: decimal with an optional sign, or hexadecimal after 0x. */
DC_MUST_USE dc_status dc_setting_integer(const char *text, int64_t min, int64_t max, int64_t *out);

#ifdef __cplusplus
}
#endif
#endif
