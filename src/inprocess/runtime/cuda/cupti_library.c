#include "src/inprocess/runtime/cuda/cupti_library.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "ref/setting.h"
#include "src/inprocess/runtime/loaded.h"

#define OLDEST_MAJOR 12

/* Where CUPTI lies under a toolkit's root or a conda prefix, from a directory of libraries, and
 * under pip's site-packages. */
static const char *const places[] = {
    "",
    "/lib64",
    "/lib",
    "/extras/CUPTI/lib64",
    "/../extras/CUPTI/lib64",
    "/../../../extras/CUPTI/lib64",
    "/../../cuda_cupti/lib",
    "/nvidia/*/lib",
    "/lib/python*/site-packages/nvidia/*/lib",
};

static void *open_matching(const char *pattern)
{
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return NULL;
    void *library = NULL;
    for (size_t i = 0; i < found.gl_pathc && !library; i++)
        library = dlopen(found.gl_pathv[i], RTLD_LAZY);
    globfree(&found);
    return library;
}

static void *open_under(const char *root, int major)
{
    void *library = NULL;
    for (size_t i = 0; root && *root && i < DC_COUNT(places) && !library; i++) {
        char path[PATH_MAX + 80];
        snprintf(path, sizeof path, "%s%s/libcupti.so.%d", root, places[i], major);
        library = strchr(places[i], '*') ? open_matching(path) : dlopen(path, RTLD_LAZY);
    }
    return library;
}

static void *open_beside_runtime(int major)
{
    char path[PATH_MAX];
    char *slash = dc_loaded_path("libcudart", path) ? strrchr(path, '/') : NULL;
    if (!slash)
        return NULL;
    *slash = '\0';
    return open_under(path, major);
}

static void *open_from_python(int major)
{
    char packages[PATH_MAX];
    return dc_loaded_python_packages(packages) ? open_under(packages, major) : NULL;
}

static void *open_by_name(int major)
{
    char name[32];
    snprintf(name, sizeof name, "libcupti.so.%d", major);
    return dlopen(name, RTLD_LAZY);
}

static void *open_from_installations(int major)
{
    const char *roots[] = {
        getenv("CUDA_HOME"),   getenv("CUDA_PATH"), getenv("CONDA_PREFIX"),
        getenv("VIRTUAL_ENV"), "/usr/local/cuda",
    };
    void *library = NULL;
    for (size_t i = 0; i < DC_COUNT(roots) && !library; i++)
        library = open_under(roots[i], major);
    return library;
}

static void *open_newest(int major, void *first_way(int), void *second_way(int))
{
    void *library = NULL;
    for (; major >= OLDEST_MAJOR && !library; major--)
        if (!(library = first_way(major)))
            library = second_way(major);
    return library;
}

static void *open_chosen(const char *path, int driver_major, char *why_not, size_t size)
{
    struct stat status;
    void *library = NULL;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        for (int major = driver_major; major >= OLDEST_MAJOR && !library; major--)
            library = open_under(path, major);
        snprintf(why_not, size, "DEVCHECK_CUPTI: no libcupti.so.%d under %.180s", driver_major,
                 path);
    } else if (!(library = dlopen(path, RTLD_LAZY))) {
        snprintf(why_not, size, "DEVCHECK_CUPTI: %s", dlerror());
    }
    return library;
}

void *dc_cupti_library(int driver_major, char *why_not, size_t size)
{
    const char *setting = getenv("DEVCHECK_CUPTI");
    dc_span chosen = dc_setting_trim(setting ? setting : "");
    if (dc_setting_is(chosen, "off")) {
        snprintf(why_not, size, "DEVCHECK_CUPTI is off");
        return NULL;
    }
    if (chosen.length > 0) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s", (int)chosen.length, chosen.start);
        return open_chosen(path, driver_major, why_not, size);
    }

    /* A second copy beside a profiler's would hide that the one subscriber slot is taken. */
    void *library = dc_loaded_open("libcupti");
    /* The program's own comes first, since whatever it loads later by that name will get ours. */
    if (!library)
        library = open_newest(driver_major, open_beside_runtime, open_from_python);
    if (!library)
        library = open_newest(driver_major, open_by_name, open_from_installations);
    if (!library)
        snprintf(why_not, size,
                 "libcupti.so.%d was not found; set CUDA_HOME, or DEVCHECK_CUPTI to its path",
                 driver_major);
    return library;
}
