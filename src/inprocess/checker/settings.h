/* The DEVCHECK_* variables that the checker obeys. */
#ifndef DC_CHECKER_SETTINGS_H
#define DC_CHECKER_SETTINGS_H

#include <limits.h>

#include "ref/check.h"
#include "src/inprocess/runtime/runtime.h"

/* Copies, because the application may change its environment. A text that is unset is empty. */
typedef struct {
    char out[PATH_MAX];
    char job[128];
    bool repair;
    dc_watch witness;
    uint64_t trace_limit; /* in bytes; 0 for no trace */
    uint64_t break_on;    /* a bit for each rule */
    bool forbid_default_instance;
    bool has_lost_regions; /* some were too long or too many */
    char forbidden_region[4096];
    const char *patterns[DC_REGIONS_MAX]; /* into the text below */
    uint32_t pattern_count;
    char pattern_text[16384];
} dc_checker_settings;

/* The first call reads them, and says on standard error what it cannot use. Thread-safe. */
const dc_checker_settings *dc_checker_settings_get(void);

#endif
