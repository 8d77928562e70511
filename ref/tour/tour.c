#include "ref/tour/tour.h"

#include <string.h>

#include "ref/tour/marks.h"

static void show(dc_tour *tour, dc_symptom symptom, const dc_work *work)
{
    dc_visit *visit = &tour->visit;
    if (visit->symptoms & DC_SYMPTOM_BIT(symptom))
        return;
    visit->symptoms |= DC_SYMPTOM_BIT(symptom);
    visit->evidence[symptom] = (dc_tour_evidence){.label = tour->latest, .has_work = work != NULL};
    if (work)
        visit->evidence[symptom].work = *work;
}

/* Pairs are left out: the checker can tell only at the end of a run that one is missing. */
static void take_findings(dc_tour *tour, const dc_check *check, const dc_event *event)
{
    static const dc_symptom taken[] = {DC_SYMPTOM_DEVICE_MISMATCH,      DC_SYMPTOM_TYPE_MISMATCH,
                                       DC_SYMPTOM_STREAM_MISMATCH,      DC_SYMPTOM_FIELD_OVERFLOW,
                                       DC_SYMPTOM_FENCE_WITHOUT_DEVICE, DC_SYMPTOM_FOREIGN_MEMORY};
    for (size_t i = 0; i < DC_COUNT(taken); i++) {
        uint64_t raised = check->totals.raised[dc_symptom_table[taken[i]].rule];
        if (raised > tour->raised[taken[i]])
            show(tour, taken[i], event->kind == DC_EVENT_WORK ? &event->work : NULL);
        tour->raised[taken[i]] = raised;
    }
}

static bool is_same_device(const dc_work *a, const dc_work *b)
{
    return a->type == b->type && a->ordinal == b->ordinal;
}

static bool is_same_stream(const dc_work *a, const dc_work *b)
{
    return is_same_device(a, b) && a->stream == b->stream;
}

/* A call may make streams of its own on the given device, as partition_space() does. One that
 * Kokkos keeps for every instance is found out when the given one is on another device. */
static bool is_elsewhere(const dc_tour *tour, const dc_work *work)
{
    const dc_work *given = &tour->visit.given;
    if (is_same_stream(work, given))
        return false;
    return !is_same_device(work, given) || work->on_default_stream ||
           is_same_stream(work, &tour->default_instance);
}

static void judge_stream(dc_tour *tour, const dc_work *work, dc_symptom symptom)
{
    if (is_elsewhere(tour, work))
        show(tour, symptom, work);
}

/* A region of Kokkos's own counts: inclusive_scan() puts one around Thrust. A fence does not. */
static bool is_in_callback(const dc_tour *tour)
{
    return tour->open_kernels != 0 || tour->open_copies != 0 || tour->other_regions != 0;
}

static void judge_work_of_call(dc_tour *tour, const dc_work *work)
{
    switch (work->kind) {
    case DC_WORK_LAUNCH:
        tour->visit.launches++;
        if (!is_in_callback(tour) && !work->unmatched)
            show(tour, DC_SYMPTOM_UNREPORTED_WORK, work);
        judge_stream(tour, work, DC_SYMPTOM_LAUNCH_ELSEWHERE);
        break;
    case DC_WORK_MEMSET:
        judge_stream(tour, work, DC_SYMPTOM_MEMSET_ELSEWHERE);
        break;
    case DC_WORK_COPY:
        judge_stream(tour, work, DC_SYMPTOM_COPY_ELSEWHERE);
        break;
    case DC_WORK_STREAM_WAIT:
        judge_stream(tour, work, DC_SYMPTOM_WAIT_ELSEWHERE);
        break;
    case DC_WORK_DEVICE_WAIT:
        show(tour, tour->open_fences ? DC_SYMPTOM_GLOBAL_FENCE : DC_SYMPTOM_DEVICE_WAIT, work);
        break;
    case DC_WORK_ALLOCATE:
        /* Every device reaches managed and pinned memory. */
        if (work->memory == DC_MEMORY_DEVICE && !is_same_device(work, &tour->visit.given))
            show(tour, DC_SYMPTOM_ALLOCATION_ELSEWHERE, work);
        break;
    default:
        break;
    }
}

static void learn_given(dc_tour *tour, const dc_work *wait)
{
    dc_visit *visit = &tour->visit;
    visit->witnessed = true;
    visit->given = *wait;
    if (is_same_stream(wait, &tour->default_instance))
        visit->place = DC_ON_DEFAULT_INSTANCE;
    else if (is_same_device(wait, &tour->default_instance))
        visit->place = DC_ON_ANOTHER_STREAM;
    else
        visit->place = DC_ON_ANOTHER_DEVICE;
}

static void take_work(dc_tour *tour, const dc_work *work)
{
    if (work->by_tool || work->beneath)
        return;
    bool names_instance = work->kind == DC_WORK_STREAM_WAIT && tour->open_fences == 0;
    if (tour->phase == DC_TOUR_AT_DEFAULT && names_instance) {
        tour->default_instance = *work;
        tour->knows_default = true;
    } else if (tour->phase == DC_TOUR_IN_OPERATION && names_instance) {
        if (tour->knows_default && !tour->visit.witnessed)
            learn_given(tour, work);
    } else if (tour->phase == DC_TOUR_IN_CALL && tour->visit.witnessed) {
        judge_work_of_call(tour, work);
    }
}

/* Whatever is still open has lost its end. It must not excuse the launches that follow. */
static void close_pairs(dc_tour *tour)
{
    if (tour->open_kernels || tour->open_fences || tour->open_copies)
        show(tour, DC_SYMPTOM_UNPAIRED_EVENT, NULL);
    tour->open_kernels = tour->open_fences = tour->open_copies = 0;
}

static const dc_visit *finish_visit(dc_tour *tour)
{
    tour->finished = tour->visit;
    tour->visit = (dc_visit){0};
    tour->latest = (dc_label){0};
    return &tour->finished;
}

const dc_visit *dc_tour_flush(dc_tour *tour)
{
    close_pairs(tour);
    dc_label_set(&tour->visit.operation, DC_TOUR_BETWEEN);
    const dc_visit *between = finish_visit(tour);
    return between->symptoms ? between : NULL;
}

/* What follows `start` in a label that begins with it, or NULL. */
static const char *after(const char *start, const char *label)
{
    return strncmp(label, start, strlen(start)) ? NULL : label + strlen(start);
}

static const dc_visit *enter_region(dc_tour *tour, const char *label)
{
    const dc_visit *finished = NULL;
    const char *operation = after(DC_TOUR_MARK_OPERATION, label);
    const char *exception = after(DC_TOUR_MARK_EXCEPTION, label);
    dc_tour_phase before = tour->phase;
    if (before == DC_TOUR_OUTSIDE && operation) {
        finished = dc_tour_flush(tour);
        dc_label_set(&tour->visit.operation, operation);
        tour->phase = DC_TOUR_IN_OPERATION;
    } else if (before == DC_TOUR_OUTSIDE && !strcmp(label, DC_TOUR_MARK_DEFAULT)) {
        tour->phase = DC_TOUR_AT_DEFAULT;
    } else if (before == DC_TOUR_IN_OPERATION && !strcmp(label, DC_TOUR_MARK_CALL)) {
        tour->phase = DC_TOUR_IN_CALL;
        tour->latest = (dc_label){0};
    } else if (exception) {
        dc_label_set(&tour->latest, exception);
        show(tour, DC_SYMPTOM_EXCEPTION, NULL);
    } else if (before == DC_TOUR_OUTSIDE && !strcmp(label, DC_TOUR_MARK_END)) {
        tour->ended = true;
    }
    tour->other_regions = tour->phase == before ? tour->other_regions + 1 : 0;
    return finished;
}

static const dc_visit *leave_region(dc_tour *tour)
{
    if (tour->other_regions > 0) {
        tour->other_regions--;
        return NULL;
    }
    dc_tour_phase left = tour->phase;
    close_pairs(tour);
    tour->phase = left == DC_TOUR_IN_CALL ? DC_TOUR_IN_OPERATION : DC_TOUR_OUTSIDE;
    return left == DC_TOUR_IN_OPERATION ? finish_visit(tour) : NULL;
}

static int64_t *open_count(dc_tour *tour, dc_call call)
{
    return call == DC_CALL_FENCE ? &tour->open_fences : &tour->open_kernels;
}

const dc_visit *dc_tour_event(dc_tour *tour, const dc_check *check, const dc_event *event)
{
    const char *label = event->label ? event->label : "";
    if (event->kind == DC_EVENT_BEGIN)
        dc_label_set(&tour->latest, label);
    take_findings(tour, check, event);
    switch (event->kind) {
    case DC_EVENT_BEGIN:
        ++*open_count(tour, event->call);
        break;
    case DC_EVENT_END:
        --*open_count(tour, event->call);
        break;
    case DC_EVENT_BEGIN_DEEP_COPY:
        tour->open_copies++;
        break;
    case DC_EVENT_END_DEEP_COPY:
        tour->open_copies--;
        break;
    case DC_EVENT_WORK:
        take_work(tour, &event->work);
        break;
    case DC_EVENT_PUSH_REGION:
        return enter_region(tour, label);
    case DC_EVENT_POP_REGION:
        return leave_region(tour);
    default:
        break;
    }
    return NULL;
}
