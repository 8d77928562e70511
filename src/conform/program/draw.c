#include "src/conform/program/draw.h"

#define ACTIONS_MAX 48 /* each adds at most two steps for each backend */
#define INSTANCES_MAX 6
#define THREADS 4

typedef struct {
    size_t steps[ACTIONS_MAX];
    size_t count;
} open_steps;

typedef struct {
    dc_program *program;
    unsigned features;
    dc_devid instances[INSTANCES_MAX];
    size_t instance_count;
    open_steps stacks[THREADS];
    open_steps held; /* allocations and sections, which close in any order */
} builder;

typedef enum {
    FOR,
    CLOSE,
    REDUCE,
    SCAN,
    FENCE,
    GLOBAL_FENCE,
    COPY_FENCE,
    REGION,
    ALLOCATE,
    COPY,
    DUAL_VIEW,
    SECTION,
    RELEASE,
    NOTE,
    ACTIONS
} action;

const char *dc_odd_label(size_t index)
{
    static const char *const labels[] = {
        "a\"b",
        "a\\d",
        "two\nlines",
        "tab\tand\rreturn\x01",
        "\xCE\x94t \xE6\xA0\xB8 \xF0\x9F\x9A\x80",
        "%s%s%s%n",
        " padded ",
        "<b>&amp;'",
        "../up/a,b;c",
        "Kokkos::View::initialization [a] via memset",
        "Z4mainEUliE_", /* a functor's type name, which stands in for a missing label */
    };
    return index < DC_COUNT(labels) ? labels[index] : NULL;
}

static const char *draw_label(dc_case *c, unsigned features)
{
    static const char *const plain[] = {"axpy", "dot", "halo exchange", "solve"};
    uint32_t count = DC_COUNT(plain);
    while (features & DC_WITH_ODD_LABELS && dc_odd_label(count - DC_COUNT(plain)))
        count++;
    uint32_t index = dc_draw(c, "label", count - 1);
    return index < DC_COUNT(plain) ? plain[index] : dc_odd_label(index - DC_COUNT(plain));
}

dc_release dc_release_draw(dc_case *c)
{
    uint32_t newest = 0;
    while (dc_release_series(newest + 1))
        newest++;
    const dc_series *series = dc_release_series(newest - dc_draw(c, "releases back", newest));
    return (dc_release){series, series->last, .known = true, .exact = true};
}

static void add_instance(builder *b, dc_devid instance)
{
    for (size_t i = 0; i < b->instance_count; i++)
        if (b->instances[i].type == instance.type && b->instances[i].instance == instance.instance)
            return;
    b->instances[b->instance_count++] = instance;
}

static void draw_build(dc_case *c, builder *b, dc_release release)
{
    /* Cuda and HIP come twice, because most of what can go wrong needs a GPU. */
    uint32_t backend = dc_draw(c, "backend", DC_TYPE_COUNT + 1);
    if (backend >= DC_TYPE_COUNT)
        backend = backend > DC_TYPE_COUNT ? DC_TYPE_HIP : DC_TYPE_CUDA;
    if (!dc_release_has_backend(release, backend))
        backend = DC_TYPE_CUDA;
    uint32_t host = dc_draw(c, "with OpenMP", 1) ? DC_TYPE_OPENMP : DC_TYPE_SERIAL;
    uint32_t device = dc_draw(c, "device", DC_DEVICE_MAX);
    dc_program_start(b->program, release, backend, host, device);

    add_instance(b, b->program->default_instance);
    for (size_t i = 0; dc_draw_more(c, "instances", i, INSTANCES_MAX - DC_BACKENDS_MAX); i++) {
        dc_devid instance = b->program->default_instance;
        uint32_t number = 2 + dc_draw(c, "instance less 2", DC_INSTANCE_MAX - 2);
        device = dc_draw(c, "its device", DC_DEVICE_MAX);
        if (!dc_backend_is_host(backend) || backend == DC_TYPE_HPX) /* the others always say 1 */
            instance.instance = number;
        if (dc_program_spans_devices(b->program))
            instance.device = device;
        add_instance(b, instance);
    }
    for (size_t i = 0; i < b->program->backend_count; i++)
        add_instance(b, (dc_devid){b->program->backends[i], 0, DC_DEFAULT_INSTANCE});
}

static const dc_step *innermost(const builder *b, uint32_t thread)
{
    const open_steps *stack = &b->stacks[thread];
    return stack->count ? &b->program->steps[stack->steps[stack->count - 1]] : NULL;
}

static void close_at(builder *b, open_steps *list, size_t position)
{
    dc_program_close(b->program, list->steps[position]);
    list->steps[position] = list->steps[--list->count];
}

static void close_last(builder *b, open_steps *list)
{
    if (list->count)
        close_at(b, list, list->count - 1);
}

static void add(builder *b, dc_step_kind kind, dc_step step)
{
    step.kind = kind;
    if (!dc_program_raises(b->program, &step))
        return;
    size_t index = dc_program_add(b->program, step);
    bool held = kind == DC_STEP_ALLOCATE || kind == DC_STEP_START_SECTION;
    open_steps *list = held ? &b->held : &b->stacks[step.thread];
    if (dc_step_opens(kind))
        list->steps[list->count++] = index;
}

/* Nothing happens within a fence, and within a device's kernel only a fence on its instance. */
static void make_room(builder *b, action next, dc_step *step)
{
    const dc_step *inner;
    while ((inner = innermost(b, step->thread)) && inner->kind == DC_STEP_BEGIN) {
        bool is_kernel = inner->call != DC_CALL_FENCE;
        if (is_kernel && next == FENCE) {
            step->truth = inner->truth;
            return;
        }
        if (is_kernel && b->features & DC_WITH_NESTING && dc_backend_is_host(inner->truth.type))
            return;
        close_last(b, &b->stacks[step->thread]);
    }
}

static void add_special_fence(builder *b, dc_step step, dc_devid_kind kind, uint32_t backend)
{
    dc_devid usual = b->program->default_instance;
    step.call = DC_CALL_FENCE;
    step.id_kind = kind;
    step.truth = (dc_devid){backend, backend == usual.type ? usual.device : 0, 0};
    if (dc_program_raises(b->program, &step))
        dc_program_close(b->program, dc_program_add(b->program, step));
}

static void add_copy_fence(builder *b, dc_step step)
{
    uint32_t backend = b->program->default_instance.type;
    step.label = backend == DC_TYPE_CUDA
                     ? "Kokkos::Impl::DeepCopyAsyncCuda: Deep Copy Stream Sync"
                     : "Kokkos::Impl::DeepCopyAsyncHIP: Post Deep Copy Fence on Deep-Copy stream";
    if (backend == DC_TYPE_CUDA || backend == DC_TYPE_HIP)
        add_special_fence(b, step, DC_KIND_DEEP_COPY_FENCE, backend);
}

static void add_data(builder *b, dc_step_kind kind, dc_step step, uint32_t which)
{
    static const uint32_t sizes[] = {8, 0, 1, DC_BYTES_MAX, 1000};
    uint32_t spaces = 1;
    while (dc_program_space(b->program, spaces))
        spaces++;
    step.space = dc_program_space(b->program, which % spaces);
    step.bytes = sizes[which / spaces % DC_COUNT(sizes)];
    add(b, kind, step);
}

static void act(builder *b, action next, dc_step step, uint32_t which)
{
    static const dc_step_kind notes[] = {DC_STEP_MARK, DC_STEP_METADATA, DC_STEP_TUNE};
    switch (next) {
    case GLOBAL_FENCE:
        for (size_t i = 0; i < b->program->backend_count; i++)
            add_special_fence(b, step, DC_KIND_GLOBAL_FENCE, b->program->backends[i]);
        break;
    case COPY_FENCE:
        add_copy_fence(b, step);
        break;
    case ALLOCATE:
    case COPY:
        add_data(b, next == COPY ? DC_STEP_BEGIN_COPY : DC_STEP_ALLOCATE, step, which);
        break;
    case REGION:
    case SECTION:
        add(b, next == REGION ? DC_STEP_PUSH_REGION : DC_STEP_START_SECTION, step);
        break;
    case DUAL_VIEW:
        add(b, which % 2 ? DC_STEP_MODIFY_VIEW : DC_STEP_SYNC_VIEW, step);
        break;
    case NOTE:
        /* Kokkos's own tuning state is unguarded, so only the main thread tunes. */
        add(b, notes[which % (DC_COUNT(notes) - (step.thread != 0))], step);
        break;
    default:
        step.call = next == FENCE    ? DC_CALL_FENCE
                    : next == SCAN   ? DC_CALL_SCAN
                    : next == REDUCE ? DC_CALL_REDUCE
                                     : DC_CALL_FOR;
        step.id_kind = next == FENCE ? DC_KIND_INSTANCE_FENCE : DC_KIND_KERNEL;
        add(b, DC_STEP_BEGIN, step);
    }
}

static void release_held(builder *b, uint32_t which)
{
    if (b->held.count == 0)
        return;
    size_t position = which % b->held.count;
    dc_step on_its_thread = {.thread = b->program->steps[b->held.steps[position]].thread};
    make_room(b, RELEASE, &on_its_thread);
    close_at(b, &b->held, position);
}

static action draw_kind_of_action(dc_case *c, unsigned features)
{
    static const unsigned needs[ACTIONS] = {
        [FENCE] = DC_WITH_FENCES,      [GLOBAL_FENCE] = DC_WITH_FENCES,
        [COPY_FENCE] = DC_WITH_FENCES, [REGION] = DC_WITH_REGIONS,
        [ALLOCATE] = DC_WITH_DATA,     [COPY] = DC_WITH_DATA,
        [DUAL_VIEW] = DC_WITH_DATA,    [SECTION] = DC_WITH_NOTES,
        [NOTE] = DC_WITH_NOTES,        [RELEASE] = DC_WITH_DATA | DC_WITH_NOTES};
    action allowed[ACTIONS];
    uint32_t count = 0;
    for (action next = 0; next < ACTIONS; next++)
        if (!needs[next] || needs[next] & features)
            allowed[count++] = next;
    return allowed[dc_draw(c, "action", count - 1)];
}

/* Every action takes four draws, so that a shrinker can drop one and leave the rest as it was. */
static void draw_action(dc_case *c, builder *b)
{
    action next = draw_kind_of_action(c, b->features);
    dc_step step = {.kind = DC_STEP_BEGIN};
    step.thread = dc_draw(c, "thread", b->features & DC_WITH_THREADS ? THREADS - 1 : 0);
    step.label = draw_label(c, b->features);
    uint32_t which = dc_draw(c, "which", 59);
    step.truth = b->instances[which % b->instance_count];
    if (next == CLOSE) {
        close_last(b, &b->stacks[step.thread]);
    } else if (next == RELEASE) {
        release_held(b, which);
    } else {
        make_room(b, next, &step);
        act(b, next, step, which);
    }
}

void dc_program_draw(dc_case *c, dc_release release, unsigned features, dc_program *out)
{
    builder b = {.program = out, .features = features};
    draw_build(c, &b, release);
    for (size_t i = 0; dc_draw_more(c, "actions", i, ACTIONS_MAX); i++)
        draw_action(c, &b);
    for (uint32_t thread = 0; thread < THREADS; thread++)
        while (b.stacks[thread].count)
            close_last(&b, &b.stacks[thread]);
    while (b.held.count)
        close_last(&b, &b.held);
}
