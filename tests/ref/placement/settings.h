/* A process from one line of settings, for tables of examples. */
#ifndef DC_TEST_SETTINGS_H
#define DC_TEST_SETTINGS_H

#include "props/placement/launch.h"

/* Valid until three more have been made. */
static inline const dc_process *process_of(const char *settings)
{
    static launch launches[4];
    static dc_process processes[4];
    static size_t made;
    size_t slot = made++ % DC_COUNT(launches);
    launches[slot] = (launch){0};
    launch_add_line(&launches[slot], settings);
    processes[slot] = launch_process(&launches[slot], 0);
    return &processes[slot];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name can have none */
#define EACH_ROW(row, rows)                                                                        \
    for (__typeof__(&*(rows)) row = (rows); row < (rows) + DC_COUNT(rows); (row)++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
