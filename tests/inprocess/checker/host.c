#include "tests/inprocess/checker/host.h"

#include <criterion/redirect.h>
#include <dlfcn.h>
#include <glob.h>
#include <sys/wait.h>

dc_tool tool;
next_tool *next;
char directory[4096];
int child_status;

void fence(const char *label, uint32_t devid)
{
    uint64_t id = 0;
    tool.begin_fence(label, devid, &id);
    tool.end_fence(id);
}

void kernel(const char *label, uint32_t devid)
{
    uint64_t id = 0;
    tool.begin_parallel_for(label, devid, &id);
    tool.end_parallel_for(id);
}

static void fence_for_tool(uint32_t devid)
{
    fence("fence: Tool Requested Fence", devid & 0xFF000000);
}

void choose_directory(void)
{
    snprintf(directory, sizeof directory, "%s/%s/run", getenv("TEST_TMPDIR"),
             criterion_current_test->name);
    setenv("DEVCHECK_OUT", directory, false);
}

void load(const char *list, const char *version)
{
    choose_directory();
    setenv("KOKKOS_TOOLS_LIBS", list, true);
    cr_assert_eq(dc_tool_bind(dlopen(CHECKER, RTLD_NOW | RTLD_GLOBAL), &tool), 34);
    tool.init_library(0, 20211015, 0, NULL);
    void *library = dlopen(NEXT, RTLD_NOW | RTLD_NOLOAD);
    next = library ? dlsym(library, "next_tool_state") : NULL;
    tool.provide_tool_programming_interface(1, (dc_tool_interface){.fence = fence_for_tool});
    tool.declare_metadata("Kokkos Version", version);
}

size_t file_count(void)
{
    char pattern[sizeof directory + 16];
    glob_t files;
    snprintf(pattern, sizeof pattern, "%s/*.jsonl", directory);
    return glob(pattern, 0, NULL, &files) == 0 ? files.gl_pathc : 0;
}

json_t *stored_by(pid_t pid, const char *kind)
{
    char pattern[sizeof directory + 32], *line = NULL;
    size_t capacity = 0;
    glob_t files;
    snprintf(pattern, sizeof pattern, "%s/*.%d.0.jsonl", directory, (int)pid);
    cr_assert_eq(glob(pattern, 0, NULL, &files), 0);
    FILE *file = fopen(files.gl_pathv[0], "r");
    json_t *last = NULL;
    while (getline(&line, &capacity, file) > 0 && strchr(line, '\n')) {
        json_t *record = json_loads(line, 0, NULL);
        cr_assert_not_null(record, "%s", line);
        if (!kind || !strcmp(json_string_value(json_object_get(record, "record")), kind))
            last = record;
    }
    fclose(file);
    return last;
}

json_t *stored(const char *kind, const char *key)
{
    json_t *record = stored_by(getpid(), kind);
    return key ? json_object_get(record, key) : record;
}

const char *said(void)
{
    static char text[8192];
    fclose(stderr);
    text[fread(text, 1, sizeof text - 1, cr_get_redirected_stderr())] = '\0';
    return text;
}

pid_t in_child(void (*body)(void))
{
    pid_t pid = fork();
    if (pid == 0) {
        body();
        _exit(0);
    }
    waitpid(pid, &child_status, 0);
    return pid;
}

bool has_ended(pid_t pid)
{
    json_t *end = stored_by(pid, "end");
    return end && json_equal(end, stored_by(pid, NULL));
}
