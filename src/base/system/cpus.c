#include "src/base/system/cpus.h"

#include <dirent.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/system/proc.h"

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

/* The kernel's set is an array of longs, which on a 64-bit machine are a dc_cpus's words. */
_Static_assert(sizeof(long) == sizeof(uint64_t), "a cpu_set_t is read as a dc_cpus");

dc_cpus dc_cpus_of_thread(pid_t thread)
{
    dc_cpus cpus = {{0}};
    cpu_set_t sets[DC_CPUS_MAX / CPU_SETSIZE];
    if (sched_getaffinity(thread, sizeof sets, sets) == 0)
        memcpy(&cpus, sets, sizeof cpus);
    return cpus;
}

dc_cpus dc_cpus_of_threads(pid_t pid, size_t *threads)
{
    dc_cpus all = {{0}};
    *threads = 0;
    DIR *tasks = opendir(dc_proc_path_of(pid, "task").text);
    for (const struct dirent *entry; tasks && (entry = readdir(tasks));) {
        if (entry->d_name[0] == '.')
            continue;
        dc_cpus own = dc_cpus_of_thread((pid_t)strtol(entry->d_name, NULL, 10));
        for (size_t i = 0; i < DC_COUNT(all.words); i++)
            all.words[i] |= own.words[i];
        ++*threads;
    }
    if (tasks)
        closedir(tasks);
    return all;
}

static void read_if_empty(const char *path, dc_cpus *cpus)
{
    char text[4096];
    FILE *file = dc_cpus_common(cpus, cpus) ? NULL : fopen(path, "re");
    if (file && fgets(text, sizeof text, file) && dc_cpus_parse(text, cpus) != DC_OK)
        *cpus = (dc_cpus){{0}};
    if (file)
        fclose(file);
}

void dc_cpus_around_device(const char *pci, dc_surroundings *around)
{
    char path[128];
    /* AMD gives a partition's number as its function, which the bus does not have. */
    snprintf(path, sizeof path, "/sys/bus/pci/devices/%.*s.0/local_cpulist", (int)strcspn(pci, "."),
             pci);
    read_if_empty(path, &around->beside);
    uint32_t first = 0;
    while (first < DC_CPUS_MAX && !dc_cpus_has(&around->beside, first))
        first++;
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%u/topology/core_siblings_list", first);
    read_if_empty(path, &around->package);
}
