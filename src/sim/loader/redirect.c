/* libdevcheck_sim.so, an auditor for the dynamic loader (rtld-audit(7)). Whoever asks for a
 * vendor's library gets the stand-in that lies beside this one, also through an RPATH, by a path,
 * or under the name that a wheel gave it. A process that asks for none loads none. */
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "src/sim/loader/loader.h"

typedef struct {
    const char *stem;
    int newest;       /* for a name that gives no version */
    bool any_version; /* one stand-in serves them all */
} vendor_library;

static const vendor_library libraries[] = {
    {"libcuda", 1, true},      {"libcudart", 13, false},  {"libcupti", 13, true},
    {"libnvidia-ml", 1, true}, {"libamdhip64", 7, false}, {"librocm_smi64", 7, true},
};

static char directory[PATH_MAX];

/* What follows ".so" in STEM.so... or STEM-HASH.so..., or NULL. */
static const char *version_of(const char *file, const char *stem)
{
    size_t length = strlen(stem);
    if (strncmp(file, stem, length) != 0)
        return NULL;
    file += length;
    while (*file == '-' && strspn(file + 1, "0123456789abcdef") == 8)
        file += 9;
    return strncmp(file, ".so", 3) ? NULL : file + 3;
}

static bool exists(const vendor_library *library, long major, char path[PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s/%s.so.%ld", directory, library->stem, major) < PATH_MAX &&
           access(path, R_OK) == 0;
}

bool sim_loader_stand_in(const char *name, char path[PATH_MAX])
{
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        const vendor_library *library = &libraries[i];
        const char *version = version_of(basename(name), library->stem);
        if (!version)
            continue;
        char target[PATH_MAX];
        if (!*version && strchr(name, '/') && realpath(name, target))
            version = version_of(basename(target), library->stem);
        bool is_given = version && *version == '.';
        if (is_given && exists(library, strtol(version + 1, NULL, 10), path))
            return true;
        return (!is_given || library->any_version) && exists(library, library->newest, path);
    }
    return false;
}

bool sim_loader_is_library(const char *name, const char *stem)
{
    return version_of(basename(name), stem);
}

/* An auditor has a namespace of its own, in which it comes first. */
static int note_directory(struct dl_phdr_info *self, size_t size, void *unused)
{
    (void)size, (void)unused;
    snprintf(directory, sizeof directory, "%.*s",
             (int)(basename(self->dlpi_name) - self->dlpi_name - 1), self->dlpi_name);
    return 1;
}

/* dladdr() and the rest of libdl crash this early in many releases of glibc (its bug 29078). Every
 * version of the interface has the two calls below, and on aarch64 the loader takes only its own.
 */
unsigned la_version(unsigned version)
{
    return dl_iterate_phdr(note_directory, NULL) ? version : 0;
}

/* A library that is asked for under another name than the stand-in's is redirected one step later,
 * as the loader tries each directory. Only then does a stand-in that is already loaded learn that
 * name, by which the loader goes on to check the symbols' versions. */
char *la_objsearch(const char *name, uintptr_t *cookie, unsigned step)
{
    static char path[PATH_MAX]; /* the loader holds its lock */
    (void)cookie;
    if (!sim_loader_stand_in(name, path))
        return (char *)name;
    bool is_renamed =
        step == LA_SER_ORIG && !strchr(name, '/') && strcmp(name, basename(path)) != 0;
    return is_renamed ? (char *)name : path;
}

unsigned la_objopen(struct link_map *object, Lmid_t list, uintptr_t *cookie)
{
    (void)list, (void)cookie;
    sim_loader_check_imports(object);
    return 0;
}
