#include "src/inprocess/tool/table.h"

#include <dlfcn.h>
#include <string.h>

static bool bind_one(void *library, const char *name, void *field)
{
    void *address = dlsym(library, name);
    memcpy(field, &address, sizeof address);
    return address != NULL;
}

size_t dc_tool_bind(void *library, dc_tool *out)
{
    size_t count = 0;
#define BIND(name, parameters, arguments) count += bind_one(library, "kokkosp_" #name, &out->name);
    DC_CALLBACKS(BIND)
    dlerror(); /* a missing callback is no error for the application to find later */
    return count;
}
