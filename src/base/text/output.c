#include "src/base/text/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"

typedef struct replacement {
    FILE *file;
    char temporary[PATH_MAX + 32], target[PATH_MAX];
    struct replacement *next;
} replacement;

static replacement *open_replacements;

static void say_cannot_write(const char *path)
{
    dc_say("cannot write '%s': %s", dc_shown(path).text, strerror(errno));
}

/* Renaming over such a file would part it from the descriptor that the caller's shell holds. */
static bool names_descriptor(const char *path)
{
    return !strncmp(path, "/dev/std", 8) || !strncmp(path, "/dev/fd/", 8) ||
           !strncmp(path, "/proc/", 6);
}

/* The file to replace, after links, and its mode, or 0 if it is new. */
static bool find_target(const char *path, char target[PATH_MAX], mode_t *mode)
{
    struct stat status;
    *mode = 0;
    if (lstat(path, &status) != 0)
        return errno == ENOENT && snprintf(target, PATH_MAX, "%s", path) < PATH_MAX;
    if (names_descriptor(path) || !realpath(path, target) || stat(target, &status) != 0)
        return false;
    *mode = status.st_mode;
    return S_ISREG(status.st_mode) && access(target, W_OK) == 0;
}

static FILE *open_beside(const char *path, replacement *out)
{
    mode_t mode;
    unsigned long long unique; /* ranks on several hosts may share a pid and a directory */
    if (!find_target(path, out->target, &mode) || getentropy(&unique, sizeof unique) != 0)
        return NULL;
    int directory_length = (int)(basename(out->target) - out->target);
    snprintf(out->temporary, sizeof out->temporary, "%.*s.devcheck-%016llx", directory_length,
             out->target, unique);
    out->file = fopen(out->temporary, "wxe");
    if (out->file && mode)
        fchmod(fileno(out->file), mode & ACCESSPERMS);
    return out->file;
}

FILE *dc_output_open_in_place(const char *path)
{
    FILE *file = strcmp(path, "-") ? fopen(path, "we") : stdout;
    if (!file)
        say_cannot_write(path);
    return file;
}

FILE *dc_output_open(const char *path)
{
    replacement *opened = strcmp(path, "-") ? malloc(sizeof *opened) : NULL;
    if (!opened || !open_beside(path, opened)) {
        free(opened);
        return dc_output_open_in_place(path);
    }
    opened->next = open_replacements;
    open_replacements = opened;
    return opened->file;
}

static replacement *take_replacement(const FILE *file)
{
    replacement **link = &open_replacements;
    while (*link && (*link)->file != file)
        link = &(*link)->next;
    replacement *found = *link;
    if (found)
        *link = found->next;
    return found;
}

bool dc_output_close(FILE *file, const char *path)
{
    replacement *pending = take_replacement(file);
    bool written = fflush(file) == 0 && !ferror(file);
    if (file != stdout)
        written = fclose(file) == 0 && written;
    if (pending && written)
        written = rename(pending->temporary, pending->target) == 0;
    if (!written)
        say_cannot_write(path);
    if (pending && !written)
        unlink(pending->temporary);
    free(pending);
    return written;
}
