#include "src/inprocess/checker/cpus.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "src/base/system/cpus.h"

static void add_thread(pid_t thread, dc_cpus *all)
{
    dc_cpus own = dc_cpus_of_thread(thread);
    for (size_t i = 0; i < DC_COUNT(all->words); i++)
        all->words[i] |= own.words[i];
}

char *dc_cpus_of_process(void)
{
    dc_cpus all = {{0}};
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return NULL;
    for (const struct dirent *entry; (entry = readdir(threads));)
        add_thread((pid_t)strtol(entry->d_name, NULL, 10), &all);
    closedir(threads);
    return dc_cpus_common(&all, &all) ? dc_cpus_spell(&all) : NULL;
}

long dc_cpus_count_threads(void)
{
    long count = 0;
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return -1;
    for (const struct dirent *entry; (entry = readdir(threads));)
        count += entry->d_name[0] != '.';
    closedir(threads);
    return count;
}

static const char *read_list(const char *path, dc_cpu_list *out)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    ssize_t size = read(file, out->text, sizeof out->text - 1);
    close(file);
    if (size < 2 || out->text[size - 1] != '\n')
        return NULL;
    out->text[size - 1] = '\0';
    return out->text;
}

const char *dc_cpus_near(const char *sysfs, const char *pci, dc_cpu_list *out)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/bus/pci/devices/%s/local_cpulist", sysfs, pci);
    return read_list(path, out);
}

const char *dc_cpus_of_package(const char *sysfs, const dc_cpu_list *cpus, dc_cpu_list *out)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/devices/system/cpu/cpu%ld/topology/core_siblings_list", sysfs,
             strtol(cpus->text, NULL, 10));
    return read_list(path, out);
}
