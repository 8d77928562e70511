#include "src/command/run/directory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "ref/status.h"
#include "src/base/system/path.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"

dc_job_name dc_job_name_new(void)
{
    unsigned random;
    if (getrandom(&random, sizeof random, GRND_NONBLOCK) != sizeof random)
        random = (unsigned)getpid();
    dc_job_name name;
    time_t now = time(NULL);
    size_t length = strftime(name.text, sizeof name.text, "%Y%m%d-%H%M%S", localtime(&now));
    snprintf(name.text + length, sizeof name.text - length, "-%06x", random & 0xFFFFFF);
    return name;
}

/* Ranks start in the working directory, so that is on a shared file system if anything is. */
static char *make_default(const char *job)
{
    const char *parents[] = {".", getenv("HOME"), getenv("TMPDIR"), "/tmp"};
    for (size_t i = 0; i < DC_COUNT(parents); i++) {
        char path[PATH_MAX];
        if (!parents[i] || !*parents[i])
            continue;
        snprintf(path, sizeof path, "%s/devcheck-%s", parents[i], job);
        if (mkdir(path, 0777) != 0)
            continue;
        if (i > 0)
            dc_say("cannot write in the working directory, so using '%s'; if other nodes cannot "
                   "reach that, give --out",
                   dc_shown(path).text);
        return realpath(path, NULL);
    }
    return NULL;
}

static bool is_record(const struct dirent *entry)
{
    return fnmatch("*.jsonl", entry->d_name, FNM_PERIOD) == 0;
}

/* Returns 0 or an errno; EEXIST if `directory` holds a run. */
static int create_claim(DIR *directory)
{
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (is_record(entry))
            return EEXIST;
    int file =
        openat(dirfd(directory), DC_RUN_RESULT_FILE, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return errno;
    close(file);
    return 0;
}

char *dc_directory_claim(const char *wanted, const char *job)
{
    char *path = !wanted                            ? make_default(job)
                 : dc_path_make_directories(wanted) ? realpath(wanted, NULL)
                                                    : NULL;
    DIR *directory = path ? opendir(path) : NULL;
    int error = directory ? create_claim(directory) : errno;
    if (directory)
        closedir(directory);
    if (directory && !error)
        return path;
    if (error == EEXIST)
        dc_say("'%s' already holds a run (%s or *.jsonl), and two jobs must not mix; give --out "
               "a new directory, or remove that one",
               dc_shown(wanted).text, DC_RUN_RESULT_FILE);
    else
        dc_say("cannot write in the directory '%s': %s", dc_shown(wanted ? wanted : ".").text,
               strerror(error));
    free(path);
    return NULL;
}

size_t dc_directory_count_records(const char *path)
{
    DIR *directory = opendir(path);
    if (!directory)
        return 0;
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(directory));)
        count += is_record(entry);
    closedir(directory);
    return count;
}

void dc_directory_give_up(const char *path, bool is_ours)
{
    DIR *directory = opendir(path);
    if (!directory)
        return;
    unlinkat(dirfd(directory), DC_RUN_RESULT_FILE, 0);
    for (const struct dirent *entry; is_ours && (entry = readdir(directory));)
        if (fnmatch("*.[0-9]*.[0-9]*.jsonl", entry->d_name, 0) == 0 ||
            fnmatch("*.[0-9]*.*.profile*", entry->d_name, 0) == 0)
            unlinkat(dirfd(directory), entry->d_name, 0);
    closedir(directory);
    if (is_ours)
        rmdir(path);
}
