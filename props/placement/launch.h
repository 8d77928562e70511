/* Builds a process for a test, and spells its reasons. */
#ifndef DC_TEST_LAUNCH_H
#define DC_TEST_LAUNCH_H

#include "ref/assign.h"

#define LAUNCH_WORDS 48

/* Start from {0}. Words that do not fit are dropped. */
typedef struct {
    char text[8192];
    size_t used, variable_count, flag_count;
    const char *variables[LAUNCH_WORDS + 1], *flags[LAUNCH_WORDS + 1];
} launch;

/* A word that starts with '-' is a flag; any other is an entry of the environment. */
__attribute__((format(printf, 2, 3))) void launch_add(launch *l, const char *format, ...);

/* Adds the words of "A=1 B='x y' --flag". */
void launch_add_line(launch *l, const char *line);

dc_process launch_process(const launch *l, uint32_t pid);

dc_release release_named(const char *name);

/* As "list:KOKKOS_VISIBLE_DEVICES:2 no-rank", with the setting's name if there is one and the
 * number unless it is 0. Valid until the next call. */
const char *spell_reasons(const dc_reasons *reasons);

#endif
