#include "gpu_tests/driver/files.h"

#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#include "src/base/text/escape.h"
#include "src/command/cli/command.h"

char *find_in(const char *directory, const char *from_there)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", directory, from_there);
    return realpath(path, NULL);
}

static char *find_beside(const char *program, const char *from_here)
{
    char directory[PATH_MAX];
    snprintf(directory, sizeof directory, "%s", program ? program : "");
    return find_in(dirname(directory), from_here);
}

/* Bazel's tree of links comes first, because
 * the directory behind it still holds the scenarios of earlier builds. */
char *find_file(const char *from_here)
{
    const char *as_started = (const char *)getauxval(AT_EXECFN);
    char *real = realpath("/proc/self/exe", NULL), *sibling = find_beside(as_started, OBSERVER);
    char *found = find_beside(sibling ? as_started : real, from_here);
    free(sibling);
    free(real);
    return found;
}

char *need_file(const char *from_here)
{
    char *path = find_file(from_here);
    if (!path)
        dc_refuse("'%s' is missing, seen from gpu_tests; copy the whole installation", from_here);
    return path;
}

void make_temporary_directory(char path[PATH_MAX])
{
    const char *parent = getenv("TMPDIR");
    snprintf(path, PATH_MAX, "%s/gpu_tests.XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(path))
        dc_refuse("cannot create '%s': %s", dc_shown(path).text, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void remove_directory(const char *path)
{
    nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}
