#include "src/inprocess/checker/settings.h"

#include <stdlib.h>

#include "ref/setting.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"
#include "src/inprocess/runtime/virtual.h"

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

static void copy(const char *name, char *out, size_t size)
{
    if (snprintf(out, size, "%s", variable(name)) < (int)size)
        return;
    dc_say("%s is longer than %zu bytes, and is ignored", name, size - 1);
    *out = '\0';
}

void dc_checker_read_settings(dc_checker_settings *out)
{
    *out = (dc_checker_settings){0};
    copy("DEVCHECK_OUT", out->out, sizeof out->out);
    copy("DEVCHECK_JOB", out->job, sizeof out->job);
    if (dc_setting_switch(variable("DEVCHECK_REPAIR"), &out->repair) != DC_OK)
        dc_say("DEVCHECK_REPAIR='%s' is neither on nor off; using off",
               dc_shown(variable("DEVCHECK_REPAIR")).text);
    if (*variable(DC_VIRTUAL_VARIABLE) && !dc_virtual_library())
        dc_say(DC_VIRTUAL_VARIABLE
               " is not in effect: it needs `devcheck run`, or " DC_VIRTUAL_LIBRARY
               " in LD_PRELOAD");

    static const char forbid[] = "DEVCHECK_FORBID_DEFAULT_INSTANCE";
    copy("DEVCHECK_FORBID_REGION", out->forbidden_region, sizeof out->forbidden_region);
    if (dc_setting_switch(variable(forbid), &out->forbid_default_instance) != DC_OK &&
        !*out->forbidden_region)
        copy(forbid, out->forbidden_region, sizeof out->forbidden_region);
    out->forbid_default_instance |= *out->forbidden_region != '\0';
}
