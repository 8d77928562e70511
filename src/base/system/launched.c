#include "src/base/system/launched.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "src/base/text/format.h"

dc_process dc_launched_process(void)
{
    static const char *const none[] = {NULL}; /* after clearenv() */
    return (dc_process){.environment = environ ? (const char *const *)environ : none};
}

dc_ranks dc_launched_ranks(void)
{
    dc_process process = dc_launched_process();
    return dc_launcher_ranks(&process);
}

/* Only the innermost launcher's name will do: an outer one's may differ from node to node. */
dc_launch_name dc_launched_as(void)
{
    static const struct {
        const char *launcher, *name, *part;
    } sources[] = {{"openmpi", "PMIX_NAMESPACE", ""},
                   {"pals", "PALS_APID", ""},
                   {"flux", "FLUX_JOB_ID", ""},
                   {"jsrun", "PMIX_NAMESPACE", ""},
                   {"slurm", "SLURM_JOB_ID", "SLURM_STEP_ID"}};
    const dc_launcher *launcher = dc_launched_ranks().launcher;
    dc_launch_name launch = {""};
    for (size_t i = 0; launcher && i < DC_COUNT(sources); i++) {
        const char *name = getenv(sources[i].name), *part = getenv(sources[i].part);
        if (name && !strcmp(launcher->name, sources[i].launcher))
            DC_APPEND_TO(launch.text, "%s%s%s", name, part ? "." : "", part ? part : "");
    }
    return launch;
}
