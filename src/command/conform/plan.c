#include "src/command/conform/plan.h"

#include "src/conform/program/draw.h"

#define LABEL "axpy"
#define DEEPEST 5000
#define LONGEST_LABEL (1 << 20)
#define REPEATS_FOR_SAMPLERS 255 /* so that one which passes 1% still passes something */

typedef struct {
    const dc_plan *plan;
    dc_scenario scenario;
    dc_step next; /* the thread, label, instance and space of the steps to come */
} draft;

void dc_plan_empty(dc_release release, dc_scenario *out)
{
    *out = (dc_scenario){0};
    dc_program_start(&out->program, release, DC_TYPE_SERIAL, DC_TYPE_SERIAL, 0);
}

static void start_release(draft *d, dc_release release, uint32_t backend, uint32_t device)
{
    dc_plan_empty(release, &d->scenario);
    dc_program_start(&d->scenario.program, release, backend, DC_TYPE_SERIAL, device);
    d->scenario.repeats = d->plan->chains ? REPEATS_FOR_SAMPLERS : 0;
    d->next = (dc_step){.label = LABEL,
                        .truth = d->scenario.program.default_instance,
                        .space = "Host",
                        .bytes = 800};
}

static void start(draft *d)
{
    start_release(d, d->plan->release, DC_TYPE_SERIAL, 0);
}

static void play(draft *d, const char *topic)
{
    d->plan->play(topic, &d->scenario, d->plan->context);
}

/* Adds the step, and its closer if it has one. */
static void add_step(draft *d, dc_step step)
{
    dc_program *program = &d->scenario.program;
    if (!dc_program_raises(program, &step))
        return;
    size_t index = dc_program_add(program, step);
    if (dc_step_opens(step.kind))
        dc_program_close(program, index);
}

static void add(draft *d, dc_step_kind kind)
{
    dc_step step = d->next;
    step.kind = kind;
    add_step(d, step);
}

static void add_call(draft *d, dc_call call, dc_devid_kind kind)
{
    dc_step step = d->next;
    step.call = call;
    step.id_kind = kind;
    if (kind >= DC_KIND_GLOBAL_FENCE)
        step.truth.instance = 0;
    add_step(d, step);
}

static void add_kernels(draft *d)
{
    for (dc_call call = 0; call < DC_CALL_FENCE; call++)
        add_call(d, call, DC_KIND_KERNEL);
}

/* A prime number of them, so that a sampler's period does not always hit the same kind. */
static void add_many_kernels(draft *d)
{
    for (uint32_t i = 0; i < 23; i++)
        add_call(d, i % DC_CALL_FENCE, DC_KIND_KERNEL);
}

static void add_all_but_kernels(draft *d)
{
    add_call(d, DC_CALL_FENCE, DC_KIND_INSTANCE_FENCE);
    for (dc_step_kind kind = DC_STEP_PUSH_REGION; kind < DC_STEP_KINDS; kind++)
        if (!dc_step_closes(kind) && (kind < DC_STEP_METADATA || d->next.thread == 0))
            add(d, kind);
}

static void each_callback(draft *d)
{
    for (dc_call call = 0; call < DC_CALL_COUNT; call++) {
        start(d);
        add_call(d, call, call == DC_CALL_FENCE ? DC_KIND_INSTANCE_FENCE : DC_KIND_KERNEL);
        play(d, "each callback");
    }
    for (dc_step_kind kind = DC_STEP_PUSH_REGION; kind < DC_STEP_KINDS; kind++) {
        if (dc_step_closes(kind))
            continue;
        start(d);
        add(d, kind);
        play(d, "each callback");
    }
}

static void set_ups(draft *d)
{
    bool has_flags = dc_release_has(d->plan->release, DC_TRAIT_TOOL_FLAGS);
    uint32_t last = has_flags ? DC_LISTED_BY_FLAG : DC_LISTED_ALONE;
    for (uint32_t listing = DC_LISTED_ALONE; listing <= last; listing++) {
        start(d);
        add_kernels(d);
        d->scenario.listing = listing;
        play(d, "set-up");
    }
    start(d);
    add_kernels(d);
    add_all_but_kernels(d);
    d->scenario.unwritable_directory = true;
    play(d, "set-up");
    if (has_flags) {
        dc_plan_empty(d->plan->release, &d->scenario);
        d->scenario.asks_for_help = true;
        play(d, "set-up");
    }
    for (size_t i = 0; d->plan->older_releases_too && dc_release_series(i); i++) {
        const dc_series *series = dc_release_series(i);
        start_release(d, (dc_release){series, series->last, true, true}, DC_TYPE_CUDA, 3);
        add_kernels(d);
        add_all_but_kernels(d);
        d->scenario.repeats = 0;
        play(d, "releases");
    }
}

static void one_backend(draft *d, dc_release release, uint32_t backend)
{
    start_release(d, release, backend, DC_DEVICE_MAX);
    add_kernels(d);
    add_call(d, DC_CALL_FENCE, DC_KIND_INSTANCE_FENCE);
    add_call(d, DC_CALL_FENCE, DC_KIND_GLOBAL_FENCE);
    if (backend == DC_TYPE_CUDA || backend == DC_TYPE_HIP)
        add_call(d, DC_CALL_FENCE, DC_KIND_DEEP_COPY_FENCE);
    if (!dc_backend_is_host(backend)) {
        d->next.truth.instance = DC_INSTANCE_MAX;
        add_kernels(d);
        add_call(d, DC_CALL_FENCE, DC_KIND_INSTANCE_FENCE);
    }
    play(d, "backends");

    start_release(d, release, backend, 0);
    for (size_t i = 0; (d->next.space = dc_program_space(&d->scenario.program, i)); i++) {
        add(d, DC_STEP_ALLOCATE);
        add(d, DC_STEP_BEGIN_COPY);
    }
    play(d, "memory spaces");
}

static void backends(draft *d)
{
    /* 4.2 has every backend and every memory space, some of which have gone since. */
    dc_release fullest = dc_release_detect(0, "4.2.1");
    for (uint32_t backend = 0; backend < DC_TYPE_COUNT; backend++) {
        bool is_there = dc_release_has_backend(d->plan->release, backend);
        if (is_there)
            one_backend(d, d->plan->release, backend);
        if (d->plan->older_releases_too && (!is_there || backend == DC_TYPE_SERIAL))
            one_backend(d, fullest, backend);
    }
}

static void devices(draft *d)
{
    start_release(d, d->plan->release, DC_TYPE_CUDA, 0);
    bool in_one_process = dc_program_spans_devices(&d->scenario.program);
    for (uint32_t device = 0; device <= DC_DEVICE_MAX; device++) {
        if (in_one_process)
            d->next.truth = (dc_devid){DC_TYPE_CUDA, device, DC_DEFAULT_INSTANCE + device};
        else
            start_release(d, d->plan->release, DC_TYPE_CUDA, device);
        add_call(d, DC_CALL_FOR, DC_KIND_KERNEL);
        if (!in_one_process || device == DC_DEVICE_MAX)
            play(d, "devices");
    }
}

static void decoding(draft *d)
{
    static const dc_devid ids[] = {
        {DC_TYPE_CUDA, 3, 1}, {DC_TYPE_HIP, 101, 70000}, {DC_TYPE_SERIAL, 0, 1}};
    for (size_t i = 0; d->plan->release.series->dialect == DC_DIALECT_FULL && i < DC_COUNT(ids);
         i++) {
        start_release(d, d->plan->release, ids[i].type, ids[i].device);
        d->next.truth = ids[i];
        add_call(d, DC_CALL_FOR, DC_KIND_KERNEL);
        d->scenario.watch = DC_WATCH_DEVICES;
        play(d, "decoding");
    }
}

static void labels(draft *d)
{
    for (size_t i = 0; i == 0 || dc_odd_label(i - 1); i++) {
        start(d);
        /* Kokkos's own dispatch never sends an empty label, but its profiling API passes one on. */
        d->next.label = i == 0 ? "" : dc_odd_label(i - 1);
        add_kernels(d);
        add_all_but_kernels(d);
        play(d, "labels");
    }
    start(d);
    add_kernels(d);
    add_all_but_kernels(d);
    d->scenario.repeats = 0;
    d->scenario.label_length = LONGEST_LABEL;
    play(d, "long labels");

    start(d);
    add_kernels(d);
    d->scenario.repeats = DC_LABEL_NUMBERS + 1;
    d->scenario.numbered_labels = true;
    play(d, "many labels");
}

static void regions(draft *d)
{
    static const uint32_t depths[] = {1, 100, DEEPEST};
    for (size_t i = 0; i < DC_COUNT(depths); i++) {
        start(d);
        add_kernels(d);
        d->scenario.depth = depths[i];
        d->scenario.regions_left_open = i == 0;
        play(d, "regions");
    }
}

/* Two kernels that are open at once, on one thread or on two. */
static void add_two_open(draft *d, dc_call call, uint32_t second_thread, const char *second_label)
{
    dc_program *program = &d->scenario.program;
    dc_step step = d->next;
    step.call = call;
    size_t first = dc_program_add(program, step);
    step.thread = second_thread;
    step.label = second_label;
    size_t second = dc_program_add(program, step);
    dc_program_close(program, second_thread ? first : second);
    dc_program_close(program, second_thread ? second : first);
}

static void nesting(draft *d)
{
    for (uint32_t ids = 0; ids <= (d->plan->chains ? DC_IDS_ALL_ZERO : 0); ids++) {
        for (uint32_t thread = 0; thread < 2; thread++) {
            start(d);
            for (dc_call call = 0; call < DC_CALL_FENCE; call++)
                add_two_open(d, call, thread, "dot");
            d->scenario.child_ids = ids;
            d->scenario.repeats = thread ? 2 : d->scenario.repeats; /* turns are slow to pass */
            play(d, thread ? "overlap" : "nesting");
        }
    }
}

static void settings(draft *d)
{
    for (size_t i = 0; i < d->plan->trial_setting_count; i++) {
        start(d);
        add_kernels(d);
        d->next.label = "\"a\\d\"\n";
        add_call(d, DC_CALL_FOR, DC_KIND_KERNEL);
        d->scenario.trial_setting = d->plan->trial_settings[i];
        play(d, "settings");
    }
}

static void chaining(draft *d)
{
    start(d);
    add_many_kernels(d);
    add_all_but_kernels(d);
    d->scenario.repeats = 1023;
    d->scenario.watch = DC_WATCH_FORWARDING;
    play(d, "forwarding");
    for (dc_callback lacked = dc_begin_of(0); lacked <= dc_end_of(DC_CALL_FENCE); lacked++) {
        d->scenario.child_lacks = DC_ONLY(lacked);
        play(d, "a child that lacks a callback");
    }
    d->scenario.child_lacks = DC_ONLY(DC_CALLBACK_COUNT) - 1;
    play(d, "a child that lacks a callback");
    d->scenario.child_lacks = 0;
    d->scenario.child_fences = true;
    play(d, "a child that fences");
}

static void play_long(draft *d, uint32_t rounds)
{
    d->scenario.watch = DC_WATCH_MEMORY;
    d->scenario.repeats = rounds - 1;
    if (d->scenario.program.count > 0)
        play(d, "long runs");
}

/* Each kind of event has a run of its own, so that a tool which is slow at one, and so has that run
 * cut short, is still measured at the others. */
static void long_runs(draft *d)
{
    start(d);
    add_kernels(d);
    play_long(d, 1 << 16);
    for (dc_call call = 0; call < DC_CALL_COUNT; call++)
        d->scenario.child_lacks |= DC_ONLY(dc_end_of(call));
    if (d->plan->chains)
        play_long(d, 1 << 16);

    start(d);
    add_call(d, DC_CALL_FENCE, DC_KIND_INSTANCE_FENCE);
    add_call(d, DC_CALL_FENCE, DC_KIND_GLOBAL_FENCE);
    play_long(d, 1 << 14);
    for (dc_step_kind kind = DC_STEP_PUSH_REGION; kind < DC_STEP_KINDS; kind++) {
        start(d);
        if (!dc_step_closes(kind))
            add(d, kind);
        play_long(d, 1 << 14);
    }
}

static void races(draft *d)
{
    /* The smallest comes first, because a race is costly to shrink. */
    for (uint32_t threads = 2; threads <= DC_THREADS_MAX; threads *= 2) {
        start(d);
        for (; d->next.thread < threads; d->next.thread++) {
            if (threads == 2)
                add_call(d, DC_CALL_FOR, DC_KIND_KERNEL);
            else
                add_kernels(d);
            if (threads == DC_THREADS_MAX)
                add_all_but_kernels(d);
        }
        d->scenario.numbered_labels = threads == DC_THREADS_MAX;
        d->scenario.order = DC_TOGETHER;
        d->scenario.watch = DC_WATCH_IDS;
        d->scenario.repeats = (1 << (threads == DC_THREADS_MAX ? 10 : 19)) - 1;
        play(d, "threads");
    }
}

void dc_plan_play(const dc_plan *plan)
{
    draft d = {.plan = plan};
    each_callback(&d);
    if (plan->chains)
        chaining(&d);
    backends(&d);
    devices(&d);
    decoding(&d);
    labels(&d);
    regions(&d);
    nesting(&d);
    set_ups(&d);
    settings(&d);
    long_runs(&d);
    races(&d);
}

void dc_plan_draw(const dc_plan *plan, dc_case *c, dc_scenario *out)
{
    bool is_older = plan->older_releases_too && dc_draw(c, "an older release", 1);
    dc_release release = is_older ? dc_release_draw(c) : plan->release;
    dc_plan_empty(release, out);
    out->child_ids = plan->chains ? dc_draw(c, "the child's ids", DC_IDS_ALL_ZERO) : 0;
    out->child_fences = plan->chains && dc_draw(c, "the child fences", 1);
    uint32_t repeats = dc_draw(c, "repeats", plan->chains ? REPEATS_FOR_SAMPLERS : 3);
    unsigned left_out = dc_draw(c, "features left out", DC_WITH_EVERYTHING);
    dc_program_draw(c, release, DC_WITH_EVERYTHING & ~left_out, &out->program);
    out->repeats = dc_program_threads(&out->program) == 1 ? repeats : 0;
}
