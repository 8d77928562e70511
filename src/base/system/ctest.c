#include "src/base/system/ctest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "src/base/text/hash.h"

#define ANCESTORS_MAX 64
#define DESCRIPTORS_SEARCHED 256

typedef struct {
    char text[64];
} proc_path;

static proc_path path_of(pid_t pid, const char *name)
{
    proc_path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/%s", pid, name);
    return path;
}

static bool read_link(pid_t pid, const char *name, char out[PATH_MAX])
{
    ssize_t length = readlink(path_of(pid, name).text, out, PATH_MAX - 1);
    out[length > 0 ? length : 0] = '\0';
    return length > 0;
}

static size_t read_file(pid_t pid, const char *name, char *out, size_t capacity)
{
    FILE *file = fopen(path_of(pid, name).text, "re");
    size_t size = file ? fread(out, 1, capacity, file) : 0;
    if (file)
        fclose(file);
    return size;
}

static pid_t parent_of(pid_t pid)
{
    char line[256] = "";
    read_file(pid, "stat", line, sizeof line - 1);
    const char *name_end = strrchr(line, ')'); /* "PID (NAME) STATE PARENT ..." */
    return name_end && strlen(name_end) > 4 ? (pid_t)strtol(name_end + 4, NULL, 10) : 0;
}

/* Its working directory will not do: ctest changes that to start each test. But it holds the tree's
 * log open. Tests inherit that descriptor, so the program's name must be checked as well. */
static bool find_build_tree(pid_t pid, dc_ctest_launch *out)
{
    if (!read_link(pid, "exe", out->program) || strncmp(basename(out->program), "ctest", 5) ||
        strspn(basename(out->program) + 5, "0123456789") != strlen(basename(out->program) + 5))
        return false;
    for (int descriptor = 0; descriptor < DESCRIPTORS_SEARCHED; descriptor++) {
        char name[16];
        snprintf(name, sizeof name, "fd/%d", descriptor);
        read_link(pid, name, out->directory);
        char *log = strstr(out->directory, "/Testing/Temporary/Last");
        if (log) {
            *log = '\0';
            return true;
        }
    }
    return read_link(pid, "cwd", out->directory);
}

uint32_t dc_ctest_hash(const char *variable)
{
    return (uint32_t)dc_hash_text(DC_HASH_START, variable);
}

static bool holds(FILE *environment, const char *variable)
{
    char *each = NULL;
    size_t capacity = 0;
    bool found = false;
    /* From where the last search ended, because both lists are in much the same order. */
    for (int pass = 0; pass < 2 && !found; pass++) {
        while (!found && getdelim(&each, &capacity, '\0', environment) > 0)
            found = !strcmp(each, variable);
        if (!found)
            rewind(environment);
    }
    free(each);
    return found;
}

static void find_added_variables(pid_t ctest, pid_t test, dc_ctest_launch *out)
{
    FILE *before = fopen(path_of(ctest, "environ").text, "re");
    FILE *after = fopen(path_of(test, "environ").text, "re");
    char *variable = NULL;
    size_t capacity = 0;
    out->variable_count = 0;
    while (before && after && out->variable_count < DC_CTEST_VARIABLES_MAX &&
           getdelim(&variable, &capacity, '\0', after) > 0)
        if (!holds(before, variable))
            out->variables[out->variable_count++] = dc_ctest_hash(variable);
    free(variable);
    if (before)
        fclose(before);
    if (after)
        fclose(after);
}

static void describe_test(pid_t ctest, pid_t test, dc_ctest_launch *out)
{
    out->config = getenv("CMAKE_CONFIG_TYPE");
    out->pid = test;
    read_link(test, "cwd", out->working_directory);
    out->command_size = read_file(test, "cmdline", out->command, sizeof out->command);
    while (out->command_size > 0 && out->command[out->command_size - 1] != '\0')
        out->command_size--;
    find_added_variables(ctest, test, out);
}

bool dc_ctest_find(dc_ctest_launch *out)
{
    /* ctest sets one or the other for every test, as --interactive-debug-mode chooses. */
    if (!getenv("CTEST_INTERACTIVE_DEBUG_MODE") && !getenv("DASHBOARD_TEST_FROM_CTEST"))
        return false;
    pid_t child = getpid();
    for (int depth = 0; depth < ANCESTORS_MAX; depth++) {
        pid_t parent = parent_of(child);
        if (parent <= 0)
            return false;
        if (find_build_tree(parent, out)) {
            describe_test(parent, child, out);
            return true;
        }
        child = parent;
    }
    return false;
}
