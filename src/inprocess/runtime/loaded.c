#include "src/inprocess/runtime/loaded.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *stem;
    char *path; /* NULL to count */
    size_t count;
} search;

static bool is_wheel_hash(const char *text)
{
    return text[0] == '-' && strspn(text + 1, "0123456789abcdef") == 8;
}

static int match_stem(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    search *wanted = data;
    const char *name = basename(object->dlpi_name);
    size_t length = strlen(wanted->stem);
    if (strncmp(name, wanted->stem, length) != 0)
        return 0;
    if (strncmp(name + length, ".so", 3) != 0 && !is_wheel_hash(name + length))
        return 0;
    wanted->count++;
    if (!wanted->path)
        return 0;
    snprintf(wanted->path, PATH_MAX, "%s", object->dlpi_name);
    return 1;
}

bool dc_loaded_path(const char *stem, char path[PATH_MAX])
{
    return dl_iterate_phdr(match_stem, &(search){.stem = stem, .path = path});
}

size_t dc_loaded_count(const char *stem)
{
    search wanted = {.stem = stem};
    dl_iterate_phdr(match_stem, &wanted);
    return wanted.count;
}

void *dc_loaded_open(const char *stem)
{
    char path[PATH_MAX];
    return dc_loaded_path(stem, path) ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

static int match_packages(struct dl_phdr_info *object, size_t size, void *path)
{
    (void)size;
    const char *end = strstr(object->dlpi_name, "-packages/");
    if (!end)
        return 0;
    snprintf(path, PATH_MAX, "%.*s-packages", (int)(end - object->dlpi_name), object->dlpi_name);
    return 1;
}

bool dc_loaded_python_packages(char path[PATH_MAX])
{
    return dl_iterate_phdr(match_packages, path);
}
