#include "src/command/bind/starter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "src/command/placement/environment.h"

static FILE *open_about(pid_t pid, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", (int)pid, name);
    return fopen(path, "re");
}

/* 0 if it cannot be told. */
static pid_t parent_of(pid_t pid)
{
    FILE *file = open_about(pid, "status");
    if (!file)
        return 0;
    char line[256];
    pid_t parent = 0;
    while (!parent && fgets(line, sizeof line, file))
        if (!strncmp(line, "PPid:", strlen("PPid:")))
            parent = (pid_t)strtol(line + strlen("PPid:"), NULL, 10);
    fclose(file);
    return parent;
}

/* False if it cannot be read, as another user's cannot. */
static bool read_environment(pid_t pid, dc_environment *out)
{
    FILE *file = open_about(pid, "environ");
    if (!file)
        return false;
    char *entry = NULL;
    size_t capacity = 0;
    while (getdelim(&entry, &capacity, '\0', file) > 0 && dc_environment_put(out, entry))
        continue;
    bool whole = feof(file);
    free(entry);
    fclose(file);
    return whole;
}

static bool has_entry(pid_t pid, const char *entry)
{
    dc_environment environment = {0};
    bool found = false;
    if (read_environment(pid, &environment))
        for (size_t i = 0; i < environment.count; i++)
            found |= !strcmp(environment.entries[i], entry);
    dc_environment_free(&environment);
    return found;
}

pid_t dc_starter_find(const char *rank)
{
    pid_t pid = getppid();
    for (pid_t parent; has_entry(pid, rank) && (parent = parent_of(pid)) > 0;)
        pid = parent;
    return pid;
}

bool dc_starter_has_other_masks(const char *rank, const dc_process *process)
{
    dc_environment theirs = {0};
    bool differ = read_environment(dc_starter_find(rank), &theirs) &&
                  !dc_environment_has_masks_of(&theirs, process);
    dc_environment_free(&theirs);
    return differ;
}
