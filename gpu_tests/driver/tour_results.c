#include "gpu_tests/driver/tour_results.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/text/escape.h"
#include "src/command/cli/command.h"
#include "src/command/trace/trace.h"

typedef struct {
    dc_check check;
    dc_tour tour;
    tour_results results;
} reading;

static size_t row_of(tour_results *results, const char *operation)
{
    for (size_t i = 0; i < results->count; i++)
        if (!strcmp(results->operations[i].operation, operation))
            return i;
    if (results->count == TOUR_OPERATIONS_MAX)
        dc_refuse("a tour has at most %d operations", TOUR_OPERATIONS_MAX);
    results->operation_count += strcmp(operation, DC_TOUR_BETWEEN) != 0;
    return results->count++;
}

static void add_visit(tour_results *results, const dc_visit *visit)
{
    if (!visit)
        return;
    if (visit->witnessed)
        results->type = visit->given.type;
    else if (strcmp(visit->operation.text, DC_TOUR_BETWEEN)) {
        results->unwitnessed++;
        return;
    }
    size_t i = row_of(results, visit->operation.text);
    dc_operation_result *result = &results->operations[i];
    dc_visit **kept = &results->visits[i][visit->place];
    if (!*kept && !(*kept = calloc(1, sizeof **kept)))
        dc_refuse("out of memory");
    /* What lies between operations comes many times, each with evidence of its own. */
    dc_visit earlier = **kept;
    **kept = *visit;
    for (dc_symptom symptom = 0; symptom < DC_SYMPTOM_COUNT; symptom++)
        if (result->symptoms[visit->place] & DC_SYMPTOM_BIT(symptom))
            (*kept)->evidence[symptom] = earlier.evidence[symptom];
    result->operation = (*kept)->operation.text;
    result->visited[visit->place] = true;
    result->symptoms[visit->place] |= visit->symptoms;
}

static void take_event(void *context, uint32_t thread, const dc_event *event)
{
    (void)thread;
    reading *read = context;
    if (event->kind == DC_EVENT_BEGIN && event->call == DC_CALL_FENCE && event->label)
        json_object_set_new(read->results.fences, event->label, json_true());
    add_visit(&read->results, dc_tour_event(&read->tour, &read->check, event));
}

static int is_trace(const struct dirent *entry)
{
    const char *suffix = strrchr(entry->d_name, '.');
    return suffix && !strcmp(suffix, ".trace");
}

static bool find_trace(const char *directory, char path[PATH_MAX])
{
    struct dirent **traces;
    int count = scandir(directory, &traces, is_trace, NULL);
    if (count < 0) {
        dc_say("cannot read '%s': %s", dc_shown(directory).text, strerror(errno));
        return false;
    }
    if (count == 1)
        snprintf(path, PATH_MAX, "%s/%s", directory, traces[0]->d_name);
    else
        dc_say("'%s' holds %d traces, and a tour leaves one", dc_shown(directory).text, count);
    for (int i = 0; i < count; i++)
        free(traces[i]);
    free(traces);
    return count == 1;
}

const tour_results *tour_results_read(const char *run_directory)
{
    static reading read;
    char path[PATH_MAX];
    if (!find_trace(run_directory, path))
        return NULL;
    tour_results *results = &read.results;
    results->fences = json_object();
    dc_trace_outcome outcome = dc_trace_judge(path, &read.check, take_event, &read);
    results->is_whole = outcome.state == DC_TRACE_WHOLE;
    if (!results->is_whole)
        dc_say("'%s': %s", dc_shown(path).text, dc_shown(outcome.problem).text);
    results->version = read.check.options.release.version;
    results->ended = read.tour.ended;
    if (read.tour.phase >= DC_TOUR_IN_OPERATION)
        results->unfinished = read.tour.visit.operation;
    else if (results->is_whole)
        add_visit(results, dc_tour_flush(&read.tour));
    return results;
}
