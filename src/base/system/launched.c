#include "src/base/system/launched.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ref/placement/scope.h"
#include "src/base/system/proc.h"
#include "src/base/text/format.h"

dc_process dc_launched_process(void)
{
    static const char *const none[] = {NULL}; /* after clearenv() */
    return (dc_process){.environment = environ ? (const char *const *)environ : none};
}

dc_ranks dc_launched_ranks(void)
{
    dc_process process = dc_launched_process();
    return dc_launcher_ranks(&process);
}

/* Only the name of the launcher that numbered the rank will do: an outer one's may differ from node
 * to node. */
dc_launch_name dc_launched_name_of(const dc_process *process)
{
    const dc_launcher *launcher = dc_launcher_ranks(process).launcher;
    dc_launch_name launch = {""};
    for (size_t i = 0; launcher && i < DC_COUNT(launcher->launch_name); i++) {
        const char *part = dc_process_value(dc_process_find(process, launcher->launch_name[i]));
        if (!part)
            break;
        DC_APPEND_TO(launch.text, "%s%s", i > 0 ? "." : "", part);
    }
    return launch;
}

dc_launch_name dc_launched_as(void)
{
    dc_process process = dc_launched_process();
    return dc_launched_name_of(&process);
}

static bool has_same_rank(pid_t pid, const dc_ranks *ranks)
{
    const char **environment = dc_proc_read_words(pid, "environ");
    if (!environment)
        return false;
    dc_ranks theirs = dc_launcher_ranks(&(dc_process){.environment = environment});
    bool same = theirs.launcher == ranks->launcher && theirs.local_rank == ranks->local_rank &&
                theirs.local_size == ranks->local_size;
    free((void *)environment);
    return same;
}

/* The farthest ancestor that is known to be the same rank, or the process itself; and its parent.
 * Each is 0 if there is none. */
typedef struct {
    pid_t task, starter;
} ancestors;

static ancestors find_ancestors(pid_t pid, const dc_process *process)
{
    dc_ranks ranks = dc_launcher_ranks(process);
    ancestors found = {.starter = ranks.source ? pid : 0};
    dc_proc_status status;
    do {
        found.task = found.starter;
        found.starter = found.task && dc_proc_read_status(found.task, &status) ? status.parent : 0;
    } while (found.starter > 0 && has_same_rank(found.starter, &ranks));
    return found;
}

static dc_launch_name name_process(pid_t pid)
{
    dc_launch_name name = {""};
    dc_proc_status status;
    if (dc_proc_read_status(pid, &status))
        DC_APPEND_TO(name.text, "%d.%" PRIu64, (int)pid, status.started);
    return name;
}

dc_launch_name dc_launched_starter_of(pid_t pid, const dc_process *process)
{
    return name_process(find_ancestors(pid, process).starter);
}

dc_launch_name dc_launched_task(void)
{
    dc_process process = dc_launched_process();
    return name_process(find_ancestors(getpid(), &process).task);
}

dc_launch_name dc_launched_starter(void)
{
    dc_process process = dc_launched_process();
    return dc_launched_starter_of(getpid(), &process);
}

bool dc_launched_with_other_masks(const dc_process *process)
{
    const char **environment =
        dc_proc_read_words(find_ancestors(getpid(), process).starter, "environ");
    bool differ =
        environment && dc_scope_masks_differ(&(dc_process){.environment = environment}, process);
    free((void *)environment);
    return differ;
}
