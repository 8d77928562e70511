#include "src/inprocess/tool/chain.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "ref/setting.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"
#include "src/inprocess/tool/arguments.h"

dc_tool dc_next;

static char flag_list[4 * PATH_MAX];
static char next_path[PATH_MAX];
static const char *after_next; /* the rest of the list */
static int next_sequence;
static bool was_opened, was_started;
static _Atomic pid_t starting_thread; /* that is inside the next tool's start, or 0 */

static void keep_list_flag(const char *word, void *context)
{
    static const char *const flags[] = {"--kokkos-tools-libs=", "--kokkos-tools-library="};
    (void)context;
    for (size_t i = 0; i < DC_COUNT(flags); i++)
        if (!strncmp(word, flags[i], strlen(flags[i])))
            snprintf(flag_list, sizeof flag_list, "%s", word + strlen(flags[i]));
}

/* Copies the next entry that is not blank, and steps past it. */
static bool take_entry(const char **list, char path[PATH_MAX])
{
    *list += strspn(*list, "; \t\r\n");
    size_t length = strcspn(*list, ";");
    snprintf(path, PATH_MAX, "%.*s", (int)length, *list);
    path[dc_setting_trim(path).length] = '\0';
    *list += length;
    return length > 0;
}

static void *handle_if_loaded(const char *path)
{
    void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (handle)
        dlclose(handle);
    dlerror();
    return handle;
}

static bool is_this_library(const char *path)
{
    Dl_info self;
    void *handle = handle_if_loaded(path);
    return handle && dladdr(&next_sequence, &self) && handle == handle_if_loaded(self.dli_fname);
}

/* What follows this library in `list`, or NULL. Our place is found by identity, because not every
 * tool in front of us counts the load sequence. */
static const char *after_this_library(const char *list, int *position)
{
    for (*position = 0; list && take_entry(&list, next_path); ++*position)
        if (is_this_library(next_path))
            return list;
    return NULL;
}

/* Sets *list to the whole of the one that names this library. */
static const char *find_rest_of_list(int load_sequence, const char **list, int *position)
{
    dc_arguments_visit(keep_list_flag, NULL);
    const char *lists[] = {flag_list, getenv("KOKKOS_TOOLS_LIBS"),
                           getenv("KOKKOS_PROFILE_LIBRARY")};
    for (size_t i = 0; i < DC_COUNT(lists); i++) {
        const char *rest = after_this_library(*list = lists[i], position);
        if (rest)
            return rest;
    }
    /* Loaded under another name than the list's, as a test driver may do. */
    const char *rest = *list = lists[1] ? lists[1] : lists[2] ? lists[2] : "";
    for (int i = 0; i <= load_sequence; i++)
        take_entry(&rest, next_path);
    *position = load_sequence;
    return rest;
}

/* Whether one of the first `count` entries is the library at `path`, and has been loaded. */
static bool is_among_first(const char *list, int count, const char *path)
{
    void *handle = handle_if_loaded(path);
    char entry[PATH_MAX];
    for (; handle && count > 0 && take_entry(&list, entry); count--)
        if (handle_if_loaded(entry) == handle)
            return true;
    return false;
}

static bool open_next(const char *list)
{
    /* A tool in front of us would pass each callback back here, for ever. */
    if (is_this_library(next_path) || is_among_first(list, next_sequence, next_path)) {
        dc_say("'%s' is in the list of tools twice; it runs once", dc_shown(next_path).text);
        return false;
    }
    void *library = dlopen(next_path, RTLD_NOW | RTLD_GLOBAL);
    if (!library) {
        dc_say("going on without the tool '%s': %s", dc_shown(next_path).text,
               dc_shown(dlerror()).text);
        return false;
    }
    if (dc_tool_bind(library, &dc_next) == 0) {
        dc_say("going on without '%s', which exports no Kokkos callback", dc_shown(next_path).text);
        return false;
    }
    return true;
}

bool dc_chain_break_loop(void)
{
    if (starting_thread != syscall(SYS_gettid))
        return false;
    dc_say("going on without '%s', which leads back here: name each tool only once",
           dc_shown(next_path).text);
    dc_next = (dc_tool){0};
    after_next = NULL;
    return true;
}

const char *dc_chain_open(int load_sequence)
{
    if (dc_chain_break_loop())
        return NULL;
    if (was_opened)
        return after_next ? next_path : NULL;
    was_opened = true;
    const char *list, *rest = find_rest_of_list(load_sequence, &list, &next_sequence);
    while (take_entry(&rest, next_path)) {
        next_sequence++;
        if (open_next(list)) {
            after_next = rest;
            return next_path;
        }
    }
    return NULL;
}

void dc_chain_start(uint64_t version, uint32_t device_count, void *devices)
{
    if (!after_next)
        return;
    char later[PATH_MAX];
    /* Now, since the tool may change the environment. */
    bool has_later = !was_started && take_entry(&after_next, later);
    was_started = true;
    starting_thread = (pid_t)syscall(SYS_gettid);
    DC_FORWARD(init_library, next_sequence, version, device_count, devices);
    starting_thread = 0;
    if (has_later && !handle_if_loaded(later))
        dc_say("'%s' does not run, because '%s' before it loads no further tool",
               dc_shown(later).text, dc_shown(next_path).text);
}

void dc_chain_ask_settings(uint32_t count, dc_tool_settings *settings)
{
    DC_FORWARD(request_tool_settings, count, settings);
    /* Kokkos fences only before these, and only before those that a tool exports. */
    if (!dc_next.begin_parallel_for && !dc_next.begin_parallel_reduce &&
        !dc_next.begin_parallel_scan && !dc_next.end_parallel_for && !dc_next.end_parallel_reduce &&
        !dc_next.end_parallel_scan && !dc_next.push_profile_region && !dc_next.pop_profile_region)
        settings->requires_global_fencing = false;
}
