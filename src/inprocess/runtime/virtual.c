#include "src/inprocess/runtime/virtual.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>

#include "ref/devid.h"

typedef bool question(void);

/* The library is preloaded or absent, so one look serves, and later callers need no loader's lock.
 */
static void *_Atomic library;
static question *_Atomic reached;
static dc_virtual_ordinal_of *_Atomic ordinal_of;

static void look_once(void)
{
    static atomic_bool has_looked;
    if (has_looked)
        return;
    question *enabled = dlsym(RTLD_DEFAULT, "devcheck_virtual_enabled");
    Dl_info info;
    if (enabled && enabled() && dladdr((void *)enabled, &info)) {
        library = dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
        reached = dlsym(RTLD_DEFAULT, "devcheck_virtual_reached");
        ordinal_of = dlsym(RTLD_DEFAULT, "devcheck_virtual_ordinal_of");
    }
    has_looked = true;
}

void *dc_virtual_library(void)
{
    look_once();
    return library;
}

bool dc_virtual_in_effect(void)
{
    look_once();
    question *ask = reached;
    return ask && ask();
}

bool dc_virtual_stands_for(uint32_t type)
{
    return type == DC_TYPE_CUDA && dc_virtual_in_effect();
}

int dc_virtual_ordinal(const void *context)
{
    look_once();
    dc_virtual_ordinal_of *ask = ordinal_of;
    return ask ? ask(context) : -1;
}
