#include "src/sim/model/presence.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "src/sim/model/process.h"

typedef struct {
    char text[64];
} mapping_name;

typedef struct {
    void *address;
    pid_t process;
} mapping;

static mapping_name name_for(const sim_gpu *gpu)
{
    mapping_name name;
    snprintf(name.text, sizeof name.text, "devcheck-simulated-gpu-%s", gpu->hex);
    return name;
}

void *sim_presence_begin(const sim_gpu *gpu)
{
    int file = memfd_create(name_for(gpu).text, MFD_CLOEXEC);
    if (file < 0)
        return NULL;
    void *address = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, file, 0);
    close(file);
    if (address == MAP_FAILED)
        return NULL;
    madvise(address, 1, MADV_DONTFORK);
    mapping *made = sim_zeroed(sizeof *made);
    *made = (mapping){address, getpid()};
    return made;
}

void sim_presence_end(void *presence)
{
    mapping *made = presence;
    if (made && made->process == getpid())
        munmap(made->address, 1);
    free(made);
}

static bool has_mapping(unsigned process, const char *name)
{
    char line[512];
    snprintf(line, sizeof line, "/proc/%u/maps", process);
    FILE *maps = fopen(line, "re");
    if (!maps)
        return false;
    bool found = false;
    while (!found && fgets(line, sizeof line, maps))
        found = strstr(line, name);
    fclose(maps);
    return found;
}

static size_t add(unsigned process, unsigned *processes, size_t count, size_t capacity)
{
    if (count < capacity)
        processes[count] = process;
    return count + 1;
}

/* DEVCHECK_SIM_PROCESSES=GPU:PID,... stands for processes that /proc hides from this user. */
static size_t list_declared(const sim_gpu *gpu, unsigned *processes, size_t capacity)
{
    size_t count = 0;
    for (char *rest = getenv("DEVCHECK_SIM_PROCESSES"); rest && *rest; rest += *rest == ',') {
        long index = strtol(rest, &rest, 10);
        if (*rest != ':')
            sim_stop("DEVCHECK_SIM_PROCESSES is not a list of GPU:PID with commas");
        unsigned process = (unsigned)strtoul(rest + 1, &rest, 10);
        if (index == gpu->index)
            count = add(process, processes, count, capacity);
    }
    return count;
}

size_t sim_presence_list(const sim_gpu *gpu, unsigned *processes, size_t capacity)
{
    size_t count = list_declared(gpu, processes, capacity);
    mapping_name name = name_for(gpu);
    DIR *all = opendir("/proc");
    if (!all)
        return count;
    for (const struct dirent *entry; (entry = readdir(all));) {
        unsigned process = (unsigned)strtoul(entry->d_name, NULL, 10);
        if (process && has_mapping(process, name.text))
            count = add(process, processes, count, capacity);
    }
    closedir(all);
    return count;
}
