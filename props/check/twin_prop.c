/* The checker's fast twin gives what the reference gives. Both are fed the same events: a few
 * kinds of callback, repeated so that memos form, on threads that interleave at every event, with
 * every sort of disturbance between. */
#include <stdio.h>

#include "src/conform/cases/case.h"
#include "src/inprocess/checker/fast.h"

#define THREADS 3
#define DEPTH 7
#define SHAPES 4

/* A callback that the program keeps making. */
typedef struct {
    dc_call call;
    uint32_t devid;
    bool has_work;
    dc_work work;
} shape;

typedef struct {
    const shape *shape;
    uint64_t plain, fast; /* its handles */
} open_callback;

/* Too large for the stack; each case starts them anew. */
static dc_check plain, checked;
static dc_fast fast;
static struct {
    dc_fast_thread fast;
    dc_thread plain;
    dc_label regions[2][DC_REGION_NAMES];
    open_callback open[DEPTH];
    size_t depth;
} threads[THREADS];
static struct {
    uint64_t counted;
    bool lost_a_value, counted_a_finding, counted_work;
} seen;

static dc_fast_result feed_twin(dc_fast_thread *thread, const dc_event *event)
{
    dc_fast_result result = {0};
    dc_fast_lease(thread);
    if (dc_fast_try(thread, event, &result)) {
        seen.counted++;
        seen.counted_work |= event->kind == DC_EVENT_WORK && event->work.kind != DC_WORK_COPY;
        seen.counted_a_finding |= thread->repeats_in_use != 0;
        return result;
    }
    dc_fast_settle(&fast);
    return dc_fast_event(thread, event);
}

static void feed(size_t thread, dc_event event)
{
    dc_check_event(&plain, &threads[thread].plain, &event);
    feed_twin(&threads[thread].fast, &event);
}

static void begin(size_t thread, const shape *what, const char *label)
{
    dc_event event = {DC_EVENT_BEGIN, what->call, what->devid, .label = label};
    dc_fast_thread *twin = &threads[thread].fast;
    open_callback *open = &threads[thread].open[threads[thread].depth++];
    *open = (open_callback){what, dc_check_event(&plain, &threads[thread].plain, &event),
                            feed_twin(twin, &event).handle};
    if (!dc_fast_attach(twin, open->fast, open->plain))
        dc_fast_attach_slowly(twin, open->fast, open->plain);
}

static void work(size_t thread, const shape *what)
{
    if (what->has_work)
        feed(thread, (dc_event){DC_EVENT_WORK, .work = what->work});
}

static void end(size_t thread, open_callback open, dc_call call)
{
    bool was_open = dc_check_end(&plain, &threads[thread].plain, call, open.plain);
    dc_fast_result result =
        feed_twin(&threads[thread].fast, &(dc_event){DC_EVENT_END, call, .handle = open.fast});
    seen.lost_a_value |= result.was_open != was_open || (was_open && result.attached != open.plain);
}

static open_callback take_open(size_t thread, size_t place)
{
    open_callback *list = threads[thread].open, open = list[place];
    memmove(list + place, list + place + 1, (--threads[thread].depth - place) * sizeof *list);
    return open;
}

static void end_innermost(size_t thread)
{
    open_callback open = take_open(thread, threads[thread].depth - 1);
    end(thread, open, open.shape->call);
}

static shape draw_shape(dc_case *c)
{
    static const uint32_t odd_ids[] = {0,          0x02000000, 0x00040002,
                                       0x01020001, 0x02020000, 0x07020001};
    shape drawn = {.call = dc_draw(c, "a fence", 1) ? DC_CALL_FENCE : dc_draw(c, "call", 1)};
    bool is_fence = drawn.call == DC_CALL_FENCE;
    uint32_t instance = 1 + dc_draw(c, "instance", 1), device = dc_draw(c, "device", 1);
    drawn.devid = 2u << 24 | (is_fence ? 0 : device << 17) | instance;
    drawn.has_work = dc_draw(c, "unwitnessed", 3) != 3;
    drawn.work = (dc_work){is_fence ? DC_WORK_STREAM_WAIT : DC_WORK_LAUNCH, DC_TYPE_CUDA, device,
                           .stream = 10 + instance};
    uint32_t oddity = dc_draw(c, "oddity", 11);
    if (oddity == 6 || oddity == 7)
        drawn.devid = odd_ids[dc_draw(c, "id", DC_COUNT(odd_ids) - 1)];
    if (oddity == 8 || oddity == 9)
        drawn.work.stream = dc_draw(c, "stream", 13);
    if (oddity == 10)
        drawn.work.kind = dc_draw(c, "kind of work", DC_WORK_COPY);
    if (oddity == 11)
        drawn.work.ordinal = 2;
    return drawn;
}

static void repeat(dc_case *c, size_t thread, const shape *what)
{
    static char label[300];
    bool has_many_labels = dc_draw(c, "a label each", 15) == 15;
    size_t offset = dc_draw(c, "the label's offset", 15);
    int width = dc_draw(c, "a long label", 7) == 7 ? 195 + (int)dc_draw(c, "its length", 30) : 1;
    for (uint32_t left = has_many_labels ? 140 : 1 + dc_draw(c, "repeats", 5); left > 0; left--) {
        snprintf(label + offset, sizeof label - offset, "%0*u", width, has_many_labels ? left : 0);
        begin(thread, what, label + offset);
        label[offset] = '?'; /* it was only borrowed */
        work(thread, what);
        end_innermost(thread);
    }
}

static void disturb(dc_case *c, size_t thread, const shape *what)
{
    size_t other = dc_draw(c, "whose callback", THREADS - 1);
    uint32_t way = dc_draw(c, "disturbance", 7);
    if (way <= 2 && threads[other].depth > 0) {
        open_callback open = take_open(other, dc_draw(c, "which", threads[other].depth - 1));
        end(thread, open, way == 1 ? what->call : open.shape->call);
        if (way == 2)
            end(thread, open, open.shape->call);
    } else if (way == 3) {
        feed(thread,
             (dc_event){DC_EVENT_WORK, .work = {DC_WORK_DEVICE_WAIT, .type = DC_TYPE_CUDA}});
    } else if (way == 4) {
        feed(thread, (dc_event){DC_EVENT_PUSH_REGION, .label = "solve"});
    } else if (way == 5) {
        feed(thread, (dc_event){.kind = DC_EVENT_POP_REGION});
    } else if (way == 6) {
        feed(thread, (dc_event){DC_EVENT_METADATA, .label = "Kokkos Version",
                                .value = other ? "4.6.1" : "3.6.0"});
    } else {
        work(thread, what);
    }
}

static bool have_equal_findings(dc_rule rule)
{
    if (plain.findings.count[rule] != checked.findings.count[rule])
        return false;
    for (uint32_t i = 0; i < plain.findings.count[rule]; i++) {
        const dc_finding *ours = &plain.findings.of[rule][i];
        /* What never ended comes in the order of its slots. */
        int index =
            i < DC_FINDINGS_PER_RULE ? dc_findings_find_alike(&checked.findings, ours) : (int)i;
        if (index == DC_NONE || checked.findings.of[rule][index].count != ours->count ||
            checked.findings.of[rule][index].stream != ours->stream)
            return false;
    }
    return plain.totals.raised[rule] == checked.totals.raised[rule];
}

static bool are_equal_instances(const dc_instance *a, const dc_instance *b)
{
    return a->type == b->type && a->number == b->number && a->device == b->device &&
           a->ordinal == b->ordinal && a->stream == b->stream && a->reused == b->reused &&
           !memcmp(a->begun, b->begun, sizeof a->begun);
}

DC_PROPERTY(check_fast_twin, 1500)
{
    dc_check_options options = {dc_release_newest(), .home_ordinal = DC_NONE};
    options.forbid_default_instance = dc_draw(c, "forbids", 3) == 3;
    options.forbidden_region = dc_draw(c, "in a region", 1) ? "solve" : NULL;
    dc_check_start(&plain, options);
    dc_fast_start(&fast, &checked, options);
    memset(threads, 0, sizeof threads);
    memset(&seen, 0, sizeof seen);
    for (size_t i = 0; i < THREADS; i++) {
        dc_fast_add_thread(&fast, &threads[i].fast);
        threads[i].plain.regions = threads[i].regions[0];
        threads[i].fast.thread.regions = threads[i].regions[1];
    }
    /* Leases are short while counts are low. */
    plain.totals.events = checked.totals.events = 1 << 20;
    feed(0, (dc_event){DC_EVENT_START, .number = 20240906});
    shape shapes[SHAPES];
    for (size_t i = 0; i < SHAPES; i++)
        shapes[i] = draw_shape(c);

    for (size_t steps = 0; dc_draw_more(c, "another phase", steps, 30); steps++) {
        for (int i = 0; i < 8; i++) {
            size_t thread = dc_draw(c, "thread", THREADS - 1), depth = threads[thread].depth;
            const shape *what = &shapes[dc_draw(c, "shape", SHAPES - 1)];
            uint32_t action = dc_draw(c, "action", 7);
            if (action <= 3 && depth < DEPTH)
                repeat(c, thread, what);
            else if (action == 4 && depth < DEPTH)
                begin(thread, what, "0");
            else if (action == 5 && depth > 0)
                work(thread, threads[thread].open[depth - 1].shape);
            else if (action == 6 && depth > 0)
                end_innermost(thread);
            else
                disturb(c, thread, what);
        }
    }
    feed(0, (dc_event){.kind = DC_EVENT_FINALIZE});

    dc_cover(c, "the twin counted a hundred events", seen.counted > 100);
    dc_cover(c, "it counted a finding", seen.counted_a_finding);
    dc_cover(c, "it counted work before a stream-mismatch",
             seen.counted_work && plain.findings.count[DC_RULE_STREAM_MISMATCH] > 0);
    DC_CHECK(c, !seen.lost_a_value);
    DC_CHECK(c, !memcmp(&plain.totals, &checked.totals,
                        offsetof(dc_totals, numbers_shared) + sizeof(bool)));
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        DC_CHECK(c, have_equal_findings(rule));
    DC_CHECK(c, plain.instance_count == checked.instance_count);
    for (uint32_t i = 0; i < plain.instance_count; i++)
        DC_CHECK(c, are_equal_instances(&plain.instances[i], &checked.instances[i]));
    DC_CHECK(c, !memcmp(plain.runtimes[DC_TYPE_CUDA].launches,
                        checked.runtimes[DC_TYPE_CUDA].launches, sizeof plain.runtimes->launches));
}
