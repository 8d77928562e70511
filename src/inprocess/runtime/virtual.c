#include <dlfcn.h>
#include <stddef.h>

#include "ref/devid.h"
#include "src/inprocess/runtime/virtual.h"

void *dc_virtual_library(void)
{
    bool (*enabled)(void) = dlsym(RTLD_DEFAULT, "devcheck_virtual_enabled");
    Dl_info info;
    if (!enabled || !enabled() || !dladdr((void *)enabled, &info))
        return NULL;
    return dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

bool dc_virtual_in_effect(void)
{
    bool (*reached)(void) = dlsym(RTLD_DEFAULT, "devcheck_virtual_reached");
    return reached && reached();
}

bool dc_virtual_stands_for(uint32_t type)
{
    return type == DC_TYPE_CUDA && dc_virtual_in_effect();
}

dc_virtual_ordinal_of *dc_virtual_find_ordinal_of(void)
{
    return dlsym(RTLD_DEFAULT, "devcheck_virtual_ordinal_of");
}
