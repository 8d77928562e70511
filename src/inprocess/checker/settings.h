/* The DEVCHECK_* variables that the checker obeys. */
#ifndef DC_CHECKER_SETTINGS_H
#define DC_CHECKER_SETTINGS_H

#include <limits.h>
#include <stdbool.h>

/* Copies, because the application may change its environment. A text that is unset is empty. */
typedef struct {
    char out[PATH_MAX];
    char job[128];
    bool repair;
    bool forbid_default_instance;
    char forbidden_region[4096];
} dc_checker_settings;

/* Says on standard error what it cannot use. */
void dc_checker_read_settings(dc_checker_settings *out);

#endif
