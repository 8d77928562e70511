#include "src/base/system/path.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool join(const char *first, const char *second, char out[PATH_MAX])
{
    if (snprintf(out, PATH_MAX, "%s%s%s", first, *first ? "/" : "", second) < PATH_MAX)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

bool dc_path_absolute(const char *path, char out[PATH_MAX])
{
    char here[PATH_MAX] = "";
    return (*path == '/' || getcwd(here, sizeof here)) && join(here, path, out);
}

bool dc_path_make_directories(const char *directory)
{
    char path[PATH_MAX];
    if (!join("", directory, path))
        return false;
    int first_cause = 0;
    for (char *slash = path; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST && !first_cause)
            first_cause = errno;
    }
    if (mkdir(path, 0777) == 0 || errno == EEXIST)
        return true;
    errno = first_cause ? first_cause : errno;
    return false;
}
