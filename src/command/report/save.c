#include "src/command/report/save.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/text/escape.h"

static bool can_write(const char *path)
{
    if (!path || !strcmp(path, "-"))
        return true;
    struct stat status;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    if (stat(path, &status) != 0) {
        if (errno == ENOENT && *path && access(dirname(copy), W_OK | X_OK) == 0)
            return true;
    } else if (S_ISDIR(status.st_mode)) {
        errno = EISDIR;
    } else if (access(path, W_OK) == 0) {
        return true;
    }
    dc_say("cannot write '%s': %s", dc_shown(path).text, strerror(errno));
    return false;
}

bool dc_report_can_save(const dc_report_files *files)
{
    if (files->json && files->html && !strcmp(files->json, files->html)) {
        dc_say("--json and --html both name '%s'", dc_shown(files->json).text);
        return false;
    }
    return can_write(files->json) && can_write(files->html);
}

static bool save(const dc_report *report, const char *path,
                 void (*write)(const dc_report *, FILE *))
{
    FILE *file = path ? dc_output_open(path) : NULL;
    if (file)
        write(report, file);
    return file ? dc_output_close(file, path) : !path;
}

bool dc_report_save(const dc_report *report, const dc_report_files *files)
{
    bool saved = save(report, files->json, dc_report_write_json);
    return save(report, files->html, dc_report_write_html) && saved;
}
