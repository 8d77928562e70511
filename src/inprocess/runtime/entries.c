/* What each runtime calls, by its own name for it, in a library that it loads as it starts. Only
 * the checker links this: in a user's program these names would take a tool's place. */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "ref/devid.h"
#include "src/inprocess/runtime/openmp/ompt.h"
#include "src/inprocess/runtime/source.h"
#include "src/inprocess/runtime/sycl/xpti.h"

/* Like the driver, it passes over a library that it cannot load. */
static int start_users_injection(void)
{
    const char *path = getenv(dc_runtime_of_type(DC_TYPE_CUDA)->injection[0].moved_to);
    void *library = path && *path ? dlopen(path, RTLD_NOW) : NULL;
    int (*initialize)(void) = library ? dlsym(library, "InitializeInjection") : NULL;
    return initialize ? initialize() : 1;
}

/* From cuInit. The user's library goes first, and may lead back here. */
int InitializeInjection(void)
{
    static atomic_bool was_called;
    if (atomic_exchange(&was_called, true))
        return 1;
    int result = start_users_injection();
    dc_source_enter(DC_TYPE_CUDA);
    return result;
}

/* From ROCr, as HIP starts it (runtime.cpp, Runtime::LoadTools). */
bool OnLoad(void *table, uint64_t version, uint64_t failed_count, const char *const *failed)
{
    (void)table, (void)version, (void)failed_count, (void)failed;
    dc_source_enter(DC_TYPE_HIP);
    return true;
}

dc_ompt_tool *ompt_start_tool(unsigned version, const char *runtime)
{
    return dc_ompt_start(version, runtime);
}

void xptiTraceInit(unsigned major, unsigned minor, const char *version, const char *stream)
{
    (void)major, (void)minor, (void)version;
    dc_xpti_subscribe(stream);
}

void xptiTraceFinish(const char *stream)
{
    (void)stream;
}
