#include "src/sim/model/fault.h"

#include <stdlib.h>
#include <string.h>

static bool is_listed(const char *prefix, const char *name)
{
    size_t skip = strlen(prefix);
    for (const char *item = getenv("DEVCHECK_SIM_FAULT"); item && *item;) {
        size_t length = strcspn(item, ",");
        if (length == skip + strlen(name) && !strncmp(item, prefix, skip) &&
            !strncmp(item + skip, name, length - skip))
            return true;
        item += length + (item[length] == ',');
    }
    return false;
}

bool sim_fault(const char *name)
{
    return is_listed("", name);
}

bool sim_fails(const char *call)
{
    return is_listed("fail:", call);
}
