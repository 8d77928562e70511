/* The patterns of a suppression. `*` is any text and `?` is one character. After a backslash, `n`,
 * `t` and `xHH` are what they are in C, and any sign stands for itself. All pure. */
#ifndef DC_PATTERN_H
#define DC_PATTERN_H

#include "ref/setting.h"

/* Whether every backslash begins one of those escapes. The other functions require it. */
bool dc_pattern_is_valid(dc_span pattern);

/* Whether it matches the whole of `text`. NULL reads as empty. */
bool dc_pattern_matches(dc_span pattern, const char *text);

/* The same, or all that follows one of the path's slashes. */
bool dc_pattern_matches_path(dc_span pattern, const char *path);

#endif
