#include "gpu_tests/tour/fuzzer/program.h"

#include <err.h>
#include <pthread.h>

#include "ref/status.h"

#define LIVE_MAX 6
#define DEVICE_OFFSET_MAX 7

typedef struct {
    size_t count, made;
    size_t instances[LIVE_MAX]; /* the first is the default one, which stays */
} live_instances;

static step_kind draw_kind(dc_case *c)
{
    static const step_kind kinds[] = {STEP_CALL, STEP_MAKE, STEP_CALL,      STEP_MAKE, STEP_CALL,
                                      STEP_FREE, STEP_CALL, STEP_PARTITION, STEP_CALL, STEP_CALL};
    return kinds[dc_draw(c, "step", DC_COUNT(kinds) - 1)];
}

/* Every step takes as many draws, so that the shrinker can drop one and keep the rest. */
static program_step draw_step(dc_case *c, live_instances *live)
{
    program_step step = {.kind = draw_kind(c)};
    step.operation = dc_draw(c, "operation", (uint32_t)tour_operation_count() - 1);
    step.device = (int)dc_draw(c, "device", DEVICE_OFFSET_MAX);
    step.in_new_thread = dc_draw(c, "thread", 5) == 3;
    size_t from_newest = dc_draw(c, "instance", LIVE_MAX - 1) % live->count;
    size_t place = live->count - 1 - from_newest;
    step.instance = live->instances[place];

    bool makes = step.kind == STEP_MAKE || step.kind == STEP_PARTITION;
    if (makes && live->count < LIVE_MAX)
        step.made = live->instances[live->count++] = ++live->made;
    else if (step.kind == STEP_FREE && place > 0)
        live->instances[place] = live->instances[--live->count];
    else
        step.kind = STEP_CALL;
    return step;
}

void program_draw(dc_case *c, program *out)
{
    live_instances live = {.count = 1};
    out->count = 0;
    while (dc_draw_more(c, "steps", out->count, PROGRAM_STEPS_MAX))
        out->steps[out->count++] = draw_step(c, &live);
}

typedef struct {
    const program_step *step;
    int device;
    tour_instance **instances;
} step_in_play;

static void *play(void *argument)
{
    const step_in_play *in_play = argument;
    const program_step *step = in_play->step;
    tour_instance **instances = in_play->instances;
    switch (step->kind) {
    case STEP_CALL:
        tour_play(step->operation, instances[step->instance], in_play->device);
        break;
    case STEP_MAKE:
        instances[step->made] = tour_instance_on(in_play->device);
        break;
    case STEP_PARTITION:
        instances[step->made] = tour_instance_partition(instances[step->instance]);
        break;
    case STEP_FREE:
        tour_instance_free(instances[step->instance]);
        instances[step->instance] = NULL;
        break;
    }
    return NULL;
}

void program_play_step(const program_step *step, const started_kokkos *kokkos,
                       tour_instance **instances)
{
    step_in_play in_play = {step, started_device(kokkos, step->device), instances};
    pthread_t thread;
    if (!step->in_new_thread)
        play(&in_play);
    else if (pthread_create(&thread, NULL, play, &in_play) || pthread_join(thread, NULL))
        errx(2, "cannot start a thread");
}

static void print_step(FILE *out, const program_step *step, int device)
{
    tour_operation operation = tour_operation_at(step->operation);
    switch (step->kind) {
    case STEP_CALL:
        fprintf(out, "{ USING(*at[%zu]); %s%sbackend::set_current_device(%d); %s; }",
                step->instance, operation.preparation, *operation.preparation ? "; " : "", device,
                operation.call);
        break;
    case STEP_MAKE:
        fprintf(out, "at[%zu].emplace(streams.emplace_back(%d).instance());", step->made, device);
        break;
    case STEP_PARTITION:
        fprintf(out, "at[%zu].emplace(KE::partition_space(at[%zu]->exec, 1, 1)[0]);", step->made,
                step->instance);
        break;
    case STEP_FREE:
        fprintf(out, "at[%zu].reset();", step->instance);
        break;
    }
}

void program_print(FILE *out, const program *drawn, const started_kokkos *kokkos)
{
    fprintf(out,
            "    std::list<backend::Stream> streams;\n"
            "    std::map<int, std::optional<Operands>> at;\n"
            "    at[0].emplace(Space()); // with --kokkos-device-id=%d\n",
            kokkos->home);
    for (const program_step *step = drawn->steps; step < drawn->steps + drawn->count; step++) {
        fputs(step->in_new_thread ? "    std::thread([&] { " : "    ", out);
        print_step(out, step, started_device(kokkos, step->device));
        fputs(step->in_new_thread ? " }).join();\n" : "\n", out);
    }
}
