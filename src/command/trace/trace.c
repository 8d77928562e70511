#include "src/command/trace/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ref/pairing.h"
#include "src/base/text/escape.h"
#include "src/base/text/format.h"
#include "src/base/wording/event.h"
#include "src/base/wording/finding.h"

#define LINE_SIZE (1 << 20)
#define THREADS_MAX (1 << 20)

typedef struct {
    dc_thread thread;
    dc_label regions[DC_REGION_NAMES];
} traced_thread;

typedef struct {
    dc_check *check;
    dc_trace_visitor *visit;
    void *context;
    json_t *header; /* the check's options borrow from it */
    const char *patterns[DC_REGIONS_MAX];
    const json_t *line;
    const char *bad_key;
    uint64_t events;
    uint32_t last_thread;
    bool is_ended, is_whole;
    dc_map stored_handles; /* of open callbacks: another release may number them otherwise */
    uint64_t handles[DC_MAP_MAX];
    traced_thread *threads[THREADS_MAX];
    char text[LINE_SIZE];
} reader;

/* Each of these reads one key of the line in hand, and notes it if it is wrong. */

static void demand(reader *from, const char *key, bool holds)
{
    if (!holds && !from->bad_key)
        from->bad_key = key;
}

static uint64_t number(reader *from, const char *key, int64_t max)
{
    const json_t *value = json_object_get(from->line, key);
    json_int_t count = json_integer_value(value);
    bool fits = json_is_integer(value) && count >= 0 && count <= max;
    demand(from, key, !value || fits);
    return fits ? (uint64_t)count : 0;
}

static const char *text(reader *from, const char *key)
{
    const json_t *value = json_object_get(from->line, key);
    demand(from, key, !value || json_is_null(value) || json_is_string(value));
    return json_string_value(value);
}

static bool flag(reader *from, const char *key)
{
    const json_t *value = json_object_get(from->line, key);
    demand(from, key, !value || json_is_boolean(value));
    return json_is_true(value);
}

static unsigned named(reader *from, const char *key, const char *const *names, unsigned count)
{
    const char *name = text(from, key);
    for (unsigned i = 0; name && i < count; i++)
        if (!strcmp(name, names[i]))
            return i;
    demand(from, key, false);
    return 0;
}

static bool is_line(reader *from, const char *kind)
{
    const char *name = text(from, "event");
    return name && !strcmp(name, kind);
}

static void take_header(reader *from, json_t *line)
{
    dc_check_options *options = &from->check->options;
    demand(from, "event", is_line(from, "trace"));
    demand(from, "format", number(from, "format", INT64_MAX) == 1);
    from->header = json_incref(line);
    options->forbid_default_instance = flag(from, "forbid_default_instance");
    options->forbidden_region = text(from, "forbidden_region");
    options->forbidden_patterns = from->patterns;
    size_t i;
    const json_t *pattern;
    json_array_foreach (json_object_get(line, "forbidden_patterns"), i, pattern) {
        demand(from, "forbidden_patterns", json_is_string(pattern) && i < DC_REGIONS_MAX);
        if (!from->bad_key)
            from->patterns[options->forbidden_pattern_count++] = json_string_value(pattern);
    }
}

static void read_work(reader *from, dc_work *work)
{
    work->type = (uint32_t)number(from, "type", DC_TYPE_MAX);
    work->ordinal = (uint32_t)number(from, "ordinal", UINT32_MAX);
    work->stream = number(from, "stream", INT64_MAX);
    work->address = number(from, "address", INT64_MAX);
    work->base = number(from, "base", INT64_MAX);
    work->size = number(from, "size", INT64_MAX);
    work->peer = (uint32_t)number(from, "peer", UINT32_MAX);
    if (text(from, "memory"))
        work->memory = named(from, "memory", dc_memory_names, DC_MEMORY_LIMIT);
    work->on_default_stream = flag(from, "on_default_stream");
    work->beneath = flag(from, "beneath");
    work->unmatched = flag(from, "unmatched");
    work->by_tool = flag(from, "by_tool");
}

static dc_event read_event(reader *from)
{
    dc_event event = {.kind = named(from, "event", dc_event_names, DC_EVENT_LIMIT)};
    if (event.kind == DC_EVENT_BEGIN || event.kind == DC_EVENT_END)
        event.call = named(from, "call", dc_call_names, DC_CALL_COUNT);
    if (event.kind == DC_EVENT_WORK)
        event.work.kind = named(from, "kind", dc_work_names, DC_WORK_LIMIT);
    if (event.kind == DC_EVENT_WORK || event.kind == DC_EVENT_HOME)
        read_work(from, &event.work);
    else
        event.address = number(from, "address", INT64_MAX);
    event.devid = (uint32_t)number(from, "devid", UINT32_MAX);
    event.label = text(from, "label");
    event.value = text(from, "value");
    event.handle = number(from, "handle", INT64_MAX);
    event.number = number(from, "number", INT64_MAX);
    event.site = number(from, "site", INT64_MAX);
    return event;
}

static uint64_t take_handle(reader *from, uint64_t stored)
{
    int entry = dc_map_find(&from->stored_handles, stored);
    if (entry != DC_NONE) {
        dc_map_remove(&from->stored_handles, entry);
        return from->handles[entry];
    }
    /* It must name no open callback here either. 0 and DC_UNTRACKED have meanings of their own. */
    return stored == 0 ? 0 : stored == (DC_UNTRACKED & INT64_MAX) ? DC_UNTRACKED : DC_UNTRACKED - 1;
}

static void take_event(reader *from)
{
    dc_event event = read_event(from);
    uint32_t number_of_thread = (uint32_t)number(from, "thread", THREADS_MAX - 1);
    traced_thread **thread = &from->threads[number_of_thread];
    if (!*thread && (*thread = calloc(1, sizeof **thread)))
        (*thread)->thread.regions = (*thread)->regions;
    if (number_of_thread > from->last_thread)
        from->last_thread = number_of_thread;
    demand(from, "thread", *thread);
    if (from->bad_key)
        return;
    if (event.kind == DC_EVENT_END)
        event.handle = take_handle(from, event.handle);
    uint64_t handle = dc_check_event(from->check, &(*thread)->thread, &event);
    if (event.kind == DC_EVENT_BEGIN) {
        int entry =
            handle == DC_UNTRACKED ? DC_NONE : dc_map_add(&from->stored_handles, event.handle);
        if (entry != DC_NONE)
            from->handles[entry] = handle;
        event.handle = handle;
    }
    from->events++;
    if (from->visit)
        from->visit(from->context, number_of_thread, &event);
}

static void take_line(reader *from, json_t *line)
{
    from->line = line;
    from->is_ended = from->header && is_line(from, "trace-end");
    if (!from->header) {
        take_header(from, line);
    } else if (from->is_ended) {
        demand(from, "events", number(from, "events", INT64_MAX) == from->events);
        from->is_whole = flag(from, "whole");
    } else {
        take_event(from);
    }
}

static dc_trace_outcome read_lines(reader *from, FILE *file)
{
    dc_trace_outcome outcome = {DC_TRACE_DAMAGED, 0, ""};
    for (size_t count = 1; fgets(from->text, sizeof from->text, file); count++) {
        const char *start = from->text + dc_utf8_mark_length(from->text, strlen(from->text));
        if (*from->text && start[strspn(start, " \t\r\n")] == '\0')
            continue;
        json_t *line = json_loads(start, 0, NULL);
        if (!line && feof(file) && !from->is_ended)
            break; /* the process was killed within a write */
        if (line)
            take_line(from, line);
        json_decref(line);
        if (!line)
            DC_APPEND_TO(outcome.problem, "line %zu is not JSON", count);
        else if (from->bad_key)
            DC_APPEND_TO(outcome.problem, "on line %zu, \"%s\" is missing or invalid", count,
                         from->bad_key);
        if (*outcome.problem)
            return outcome;
    }
    if (ferror(file))
        return (dc_trace_outcome){DC_TRACE_DAMAGED, 0, "it could not be read to its end"};
    if (!from->is_ended)
        return (dc_trace_outcome){DC_TRACE_CUT, 0, "it stops before the end of the run"};
    if (!from->is_whole)
        return (dc_trace_outcome){DC_TRACE_CUT, 0, "it reached its limit, DEVCHECK_TRACE_LIMIT"};
    return (dc_trace_outcome){DC_TRACE_WHOLE, 0, ""};
}

/* A pipe under that name must not make us wait. */
static FILE *open_regular(const char *path)
{
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    errno = EINVAL;
    bool is_regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    FILE *file = is_regular ? fdopen(descriptor, "r") : NULL;
    if (!file)
        close(descriptor);
    return file;
}

dc_trace_outcome dc_trace_judge(const char *path, dc_check *check, dc_trace_visitor *visit,
                                void *context)
{
    dc_trace_outcome outcome = {DC_TRACE_DAMAGED, 0, ""};
    dc_check_start(check, (dc_check_options){dc_release_newest(), .home_ordinal = DC_NONE});
    FILE *file = open_regular(path);
    reader *from = file ? calloc(1, sizeof *from) : NULL;
    if (!from) {
        DC_APPEND_TO(outcome.problem, "it cannot be read: %s",
                     errno == EINVAL ? "not a regular file" : strerror(errno));
        if (file)
            fclose(file);
        return outcome;
    }
    from->check = check;
    from->visit = visit;
    from->context = context;
    outcome = read_lines(from, file);
    outcome.events = from->events;
    check->options.forbidden_region = NULL;
    check->options.forbidden_patterns = NULL;
    check->options.forbidden_pattern_count = 0;
    for (size_t i = 0; i <= from->last_thread; i++)
        free(from->threads[i]);
    json_decref(from->header);
    free(from);
    fclose(file);
    return outcome;
}
