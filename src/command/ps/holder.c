#include "src/command/ps/holder.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "src/base/system/cpus.h"
#include "src/base/system/proc.h"
#include "src/base/text/format.h"

#define FIRST_PID_NAMESPACE 0xEFFFFFFCu /* PROC_PID_INIT_INO in Linux's proc_ns.h */

static int64_t microseconds(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

int64_t dc_holder_now(void)
{
    return microseconds(CLOCK_REALTIME);
}

/* There a driver may give the host's process ids, which name other processes here or none. */
static bool is_in_container(void)
{
    struct stat own;
    return stat("/proc/self/ns/pid", &own) != 0 || own.st_ino != FIRST_PID_NAMESPACE;
}

static bool has_loaded_a_driver(pid_t pid)
{
    static const char *const libraries[] = {"/libcuda.so", "/libhsa-runtime", "/libamdhip64"};
    FILE *maps = fopen(dc_proc_path_of(pid, "maps").text, "re");
    bool found = false;
    for (char line[4096]; maps && !found && fgets(line, sizeof line, maps);)
        for (size_t i = 0; i < DC_COUNT(libraries); i++)
            found |= strstr(line, libraries[i]) != NULL;
    if (maps)
        fclose(maps);
    return found;
}

/* Only the entries that bear on placement are kept: the rest may be secrets. */
static void keep_placement_entries(const char **entries)
{
    const char **kept = entries;
    for (; *entries; entries++)
        if (dc_process_affects_placement(*entries))
            *kept++ = *entries;
    *kept = NULL;
}

/* With no launcher, a job is what a shell calls one: a process group. */
static char *name_scope(const dc_holder *holder)
{
    pid_t pid = (pid_t)holder->pid;
    struct stat owner = {0};
    stat(dc_proc_path_of(pid, "").text, &owner);
    const dc_launcher *launcher = dc_launcher_ranks(&holder->settings).launcher;
    char host[256] = "", *scope;
    gethostname(host, sizeof host - 1);
    int length = launcher ? asprintf(&scope, "user %u, %s %s", (unsigned)owner.st_uid,
                                     launcher->name, holder->launch.text)
                          : asprintf(&scope, "%s, process group %d", host, (int)getpgid(pid));
    return length < 0 ? NULL : scope;
}

static void describe(dc_holder *holder, const dc_proc_status *status)
{
    pid_t pid = (pid_t)holder->pid;
    int64_t age =
        microseconds(CLOCK_BOOTTIME) - (int64_t)status->started * 1000000 / sysconf(_SC_CLK_TCK);
    holder->started = dc_holder_now() - age;
    holder->program = realpath(dc_proc_path_of(pid, "exe").text, NULL);
    dc_cpus cpus = dc_cpus_of_threads(pid, &holder->threads);
    holder->cpus = holder->threads > 0 ? dc_cpus_spell(&cpus) : NULL;
    holder->launch = dc_launched_name_of(&holder->settings);
    holder->starter = dc_launched_starter_of(pid, &holder->settings);
    holder->scope = name_scope(holder);
}

bool dc_holder_read(dc_holder *holder)
{
    pid_t pid = (pid_t)holder->pid;
    dc_proc_status status;
    if (!dc_proc_read_status(pid, &status)) {
        bool is_gone = errno == ESRCH || (pid > 0 && getpgid(pid) < 0 && !is_in_container());
        DC_APPEND_TO(holder->why_unread,
                     "it is not in this /proc, so it is hidden or in another container");
        return !is_gone;
    }
    if (!strcmp(status.name, "nvidia-cuda-mps"))
        return false;
    const char **entries = dc_proc_read_words(pid, "environ");
    if (!entries) {
        DC_APPEND_TO(holder->why_unread, "the environment of %s cannot be read: %s", status.name,
                     strerror(errno));
    } else if (is_in_container() && !has_loaded_a_driver(pid)) {
        DC_APPEND_TO(holder->why_unread, "the process with that id here has loaded no GPU driver, "
                                         "so the id is another container's");
        free((void *)entries);
        return true;
    } else {
        keep_placement_entries(entries);
        holder->settings.environment = entries;
        describe(holder, &status);
    }
    memcpy(holder->name, status.name, sizeof holder->name);
    return true;
}

void dc_holder_free(dc_holder *holder)
{
    free((void *)holder->settings.environment);
    free(holder->program);
    free(holder->cpus);
    free(holder->scope);
}
