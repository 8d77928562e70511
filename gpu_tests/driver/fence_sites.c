#include "gpu_tests/driver/fence_sites.h"

#include <dirent.h>
#include <limits.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "ref/findings.h"
#include "src/base/system/file.h"

/* A call or a declaration that fences, up to its first text, which may be in several pieces. */
#define FENCE_CALL "(fence|_synchronize|fence_event<[^>]*>)\\([^;\"{]*((\"[^\"]*\"[[:space:]]*)+)"
#define PIECES 2

static void add_label(json_t *sites, const char *pieces, size_t size)
{
    char label[DC_LABEL_MAX];
    size_t length = 0;
    bool is_quoted = false;
    for (size_t i = 0; i < size && length < sizeof label - 1; i++) {
        if (pieces[i] == '"')
            is_quoted = !is_quoted;
        else if (is_quoted)
            label[length++] = pieces[i];
    }
    label[length] = '\0';
    json_object_set_new(sites, label, json_true());
}

static void scan_file(json_t *sites, const regex_t *call, const char *path)
{
    size_t size;
    char *text = dc_file_read(path, &size);
    regmatch_t found[PIECES + 1];
    for (const char *rest = text; rest && regexec(call, rest, PIECES + 1, found, 0) == 0;) {
        regmatch_t pieces = found[PIECES];
        add_label(sites, rest + pieces.rm_so, (size_t)(pieces.rm_eo - pieces.rm_so));
        rest += pieces.rm_eo;
    }
    free(text);
}

static void scan_directory(json_t *sites, const regex_t *call, const char *directory)
{
    DIR *files = opendir(directory);
    if (!files)
        return;
    for (const struct dirent *file; (file = readdir(files));) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", directory, file->d_name);
        if (strstr(file->d_name, ".hpp") || strstr(file->d_name, ".cpp"))
            scan_file(sites, call, path);
    }
    closedir(files);
}

json_t *fence_sites_find(const char *directory, const char *backend)
{
    static const char *const layouts[] = {"", "/core/src"};
    json_t *sites = json_object();
    regex_t call;
    if (regcomp(&call, FENCE_CALL, REG_EXTENDED) != 0)
        abort();
    for (size_t i = 0; i < DC_COUNT(layouts); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%s/%s", directory, layouts[i], backend);
        scan_directory(sites, &call, path);
    }
    regfree(&call);
    return sites;
}
