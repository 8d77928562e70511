#include "src/inprocess/runtime/layered.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "ref/status.h"
#include "src/base/text/format.h"

/* A program with no such runtime never pays for the look-up of a thread's variable. */
static atomic_bool has_worked;
static _Thread_local bool is_thread_working;

void dc_layered_set_working(bool is_working)
{
    if (!atomic_load_explicit(&has_worked, memory_order_relaxed))
        has_worked = true;
    is_thread_working = is_working;
}

bool dc_layered_is_working(void)
{
    return atomic_load_explicit(&has_worked, memory_order_relaxed) && is_thread_working;
}

bool dc_layered_lacks_variables(uint32_t type, char why_not[DC_REASON_SIZE])
{
    const dc_runtime *runtime = dc_runtime_of_type(type);
    char lacking[DC_REASON_SIZE] = "";
    for (size_t i = 0; i < DC_COUNT(runtime->injection) && runtime->injection[i].name; i++) {
        const dc_injection_variable *variable = &runtime->injection[i];
        const char *wanted = variable->value ? variable->value : "libdevcheck.so";
        const char *value = getenv(variable->name);
        if (!value || !strstr(value, wanted))
            DC_APPEND_TO(lacking, " %s=%s%s", variable->name, variable->value ? "" : "PREFIX/lib/",
                         wanted);
    }
    if (!*lacking)
        return false;
    *why_not = '\0';
    dc_append(why_not, DC_REASON_SIZE, "use `devcheck run`, or start the program with%s", lacking);
    return true;
}
