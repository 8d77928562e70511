#include "src/command/ps/monitor.h"

#include <dlfcn.h>
#include <string.h>

#include "src/base/text/format.h"

void *dc_monitor_open(dc_monitor *monitor, const char *const *libraries)
{
    void *library = NULL;
    for (const char *const *name = libraries; *name && !library; name++)
        library = dlopen(*name, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        DC_APPEND_TO(monitor->trouble, "%s", dlerror());
    monitor->is_simulated = library && dlsym(library, "devcheck_sim_loaded");
    return library;
}

bool dc_monitor_check(dc_monitor *monitor, const char *call, int status)
{
    if (status != 0 && !*monitor->trouble)
        DC_APPEND_TO(monitor->trouble, "%s() failed with status %d", call, status);
    return status == 0;
}

void dc_monitor_read(dc_monitor *out)
{
    static void (*const readers[])(dc_monitor *) = {dc_monitor_read_nvml, dc_monitor_read_rocm_smi};
    char troubles[sizeof out->trouble] = "no GPU is found";
    for (size_t i = 0; i < DC_COUNT(readers); i++) {
        *out = (dc_monitor){0};
        readers[i](out);
        if (out->gpus.count > 0)
            return;
        DC_APPEND_TO(troubles, "; %s: %s", out->name,
                     *out->trouble ? out->trouble : "it lists none");
    }
    memcpy(out->trouble, troubles, sizeof troubles);
}

void dc_monitor_free(dc_monitor *monitor)
{
    free(monitor->gpus.items);
    free(monitor->holds.items);
}
