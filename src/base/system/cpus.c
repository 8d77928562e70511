#include "src/base/system/cpus.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>

char *dc_cpus_spell(const dc_cpus *cpus)
{
    char text[DC_CPUS_MAX * sizeof "8191"] = "", *end = text;
    for (uint32_t cpu = 0; cpu < DC_CPUS_MAX; cpu++) {
        if (!dc_cpus_has(cpus, cpu))
            continue;
        if (!dc_cpus_has(cpus, cpu - 1))
            end += sprintf(end, "%s%u", end > text ? "," : "", cpu);
        else if (!dc_cpus_has(cpus, cpu + 1))
            end += sprintf(end, "-%u", cpu);
    }
    return strdup(text);
}

dc_cpus dc_cpus_of_thread(pid_t thread)
{
    dc_cpus cpus = {{0}};
    cpu_set_t sets[DC_CPUS_MAX / CPU_SETSIZE];
    if (sched_getaffinity(thread, sizeof sets, sets) == 0)
        for (uint32_t cpu = 0; cpu < DC_CPUS_MAX; cpu++)
            if (CPU_ISSET_S(cpu, sizeof sets, sets))
                dc_cpus_add(&cpus, cpu);
    return cpus;
}
