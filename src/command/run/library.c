#include "src/command/run/library.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/auxv.h>

#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"

static char *find_from(const char *program, const char *way, const char *package, const char *name)
{
    char directory[PATH_MAX], path[2 * PATH_MAX];
    snprintf(directory, sizeof directory, "%s", program ? program : "");
    snprintf(path, sizeof path, "%s/%s/%s/%s", dirname(directory), way, package, name);
    return realpath(path, NULL);
}

char *dc_library_find(const char *installed, const char *package, const char *name,
                      const char *hint)
{
    char *program = realpath("/proc/self/exe", NULL);
    char *found = find_from(program, "..", installed, name);
    if (!found)
        found = find_from(program, "../..", package, name);
    /* Runfiles are links, and each may lead to another tree. */
    if (!found)
        found = find_from((const char *)getauxval(AT_EXECFN), "../..", package, name);
    if (!found)
        dc_say("cannot find %s, which belongs in ../%s from '%s'%s", name, installed,
               dc_shown(program).text, hint);
    free(program);
    return found;
}
