/* What each runtime calls, by its own name for it, in a library that it loads as it starts. Only
 * the checker links this: in a user's program these names would take a tool's place. */
#include "src/inprocess/runtime/openmp/ompt.h"
#include "src/inprocess/runtime/sycl/xpti.h"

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
