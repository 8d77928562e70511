#include "gpu_tests/driver/child.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/base/text/escape.h"
#include "src/command/cli/command.h"

#define TIMEOUT_SECONDS 300

static _Noreturn void become(const char *const *variables, const char *const *words, int out,
                             int err)
{
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    for (; variables && *variables; variables++) {
        if (strchr(*variables, '='))
            putenv((char *)*variables);
        else
            unsetenv(*variables);
    }
    alarm(TIMEOUT_SECONDS);
    execv(words[0], (char *const *)words);
    dc_say("cannot run '%s': %s", dc_shown(words[0]).text, strerror(errno));
    _exit(127);
}

static json_t *parse_line(const char *line)
{
    return json_loads(line, JSON_DECODE_ANY, NULL);
}

/* Closes `descriptor`. */
static json_t *read_lines(int descriptor, json_t *(*convert)(const char *line))
{
    json_t *lines = json_array();
    FILE *file = fdopen(descriptor, "r");
    if (!file)
        dc_refuse("cannot read a program's output: %s", strerror(errno));
    rewind(file);
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, file) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        json_array_append_new(lines, convert(line));
    }
    free(line);
    fclose(file);
    return lines;
}

child child_run(const char *const *variables, const char *const *words)
{
    fflush(stdout);
    int out = memfd_create("stdout", MFD_CLOEXEC), err = memfd_create("stderr", MFD_CLOEXEC);
    pid_t pid = out < 0 || err < 0 ? -1 : fork();
    if (pid == 0)
        become(variables, words, out, err);
    int status;
    if (pid < 0 || waitpid(pid, &status, 0) < 0)
        dc_refuse("cannot start '%s': %s", dc_shown(words[0]).text, strerror(errno));
    return (child){.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                   .records = read_lines(out, parse_line),
                   .errors = read_lines(err, dc_json_text)};
}

child child_run_with_tool(const char *tool, const char *const *words)
{
    /* Releases before 3.7 read only the old name. */
    char list[PATH_MAX + 32], old_list[PATH_MAX + 32];
    snprintf(list, sizeof list, "KOKKOS_TOOLS_LIBS=%s", tool);
    snprintf(old_list, sizeof old_list, "KOKKOS_PROFILE_LIBRARY=%s", tool);
    return child_run(*tool ? LIST(list, old_list) : NULL, words);
}

void child_free(child *ended)
{
    json_decref(ended->records);
    json_decref(ended->errors);
}

bool record_is(const json_t *record, const char *kind)
{
    return !strcmp(text_at(record, "record"), kind);
}

json_t *child_record(const child *ended, const char *kind)
{
    size_t i;
    json_t *record;
    json_array_foreach (ended->records, i, record)
        if (record_is(record, kind))
            return record;
    return NULL;
}

static const char *text_of(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

const char *text_at(const json_t *record, const char *key)
{
    return text_of(json_object_get(record, key));
}

json_int_t number_at(const json_t *record, const char *key)
{
    return json_integer_value(json_object_get(record, key));
}

const char *text_in(const json_t *record, const char *key, json_int_t index)
{
    return text_of(json_array_get(json_object_get(record, key), (size_t)index));
}
