/* Aborts on one particular of how Kokkos calls a tool, which the variable PLANTED names. */
#include <stdlib.h>
#include <string.h>

#include "src/tool/abi.h"

static void (*fence)(uint32_t devid);

static bool planted(const char *name)
{
    const char *fault = getenv("PLANTED");
    return fault && !strcmp(fault, name);
}

void kokkosp_provide_tool_programming_interface(uint32_t count, dc_tool_interface interface)
{
    (void)count;
    fence = interface.fence;
}

void kokkosp_declare_metadata(const char *key, const char *value)
{
    (void)value;
    if (planted("metadata") && !strcmp(key, "compiler_family"))
        abort();
}

void kokkosp_begin_fence(const char *label, uint32_t devid, uint64_t *id)
{
    *id = devid;
    if (planted("tool-fence") && strstr(label, "Tool Requested Fence"))
        abort();
}

static const char *kept_label;

void kokkosp_profile_event(const char *label)
{
    if (planted("freed-label") && !strcmp(label, "axpy")) {
        kept_label = label;
    }
}

void kokkosp_finalize_library(void)
{
    if (kept_label && strcmp(kept_label, "axpy"))
        abort();
    fence(0);
}
