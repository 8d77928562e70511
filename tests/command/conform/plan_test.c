#include <criterion/criterion.h>
#include <stdio.h>

#include "src/command/conform/plan.h"

typedef struct {
    bool backends[DC_TYPE_COUNT], devices[128], kinds[4], steps[DC_STEP_KINDS];
    char spaces[512];
    uint32_t instance, depth, label_length, threads, repeats, left_open;
} reach;

static void raise_to(uint32_t *most, uint32_t value)
{
    *most = value > *most ? value : *most;
}

static void survey(const char *topic, const dc_scenario *scenario, void *context)
{
    reach *reached = context;
    size_t at;
    const char *fault = dc_program_fault(&scenario->program, &at);
    cr_assert_null(fault, "Kokkos %u, %s, step %zu: %s", scenario->program.release.version, topic,
                   at, fault);
    raise_to(&reached->depth, scenario->depth);
    raise_to(&reached->left_open, scenario->regions_left_open ? scenario->depth : 0);
    if (!strcmp(topic, "forwarding"))
        raise_to(&reached->repeats, scenario->repeats);
    raise_to(&reached->label_length, scenario->label_length);
    raise_to(&reached->threads, dc_program_threads(&scenario->program));
    for (size_t i = 0; i < scenario->program.count; i++) {
        const dc_step *step = &scenario->program.steps[i];
        reached->steps[step->kind] = true;
        if (step->kind == DC_STEP_BEGIN) {
            reached->backends[step->truth.type] = reached->devices[step->truth.device] = true;
            reached->kinds[step->id_kind] = true;
            raise_to(&reached->instance, step->truth.instance);
        }
        char name[80];
        snprintf(name, sizeof name, "<%s>", step->kind == DC_STEP_ALLOCATE ? step->space : "Host");
        if (!strstr(reached->spaces, name))
            stpcpy(strchr(reached->spaces, '\0'), name);
    }
}

Test(plan, reaches_every_limit)
{
    reach reached = {0};
    dc_plan_play(&(dc_plan){dc_release_newest(), true, .play = survey, .context = &reached});
    cr_assert_null(memchr(reached.backends, false, sizeof reached.backends));
    cr_assert_null(memchr(reached.devices, false, sizeof reached.devices));
    cr_assert_null(memchr(reached.kinds, false, sizeof reached.kinds));
    cr_assert_null(memchr(reached.steps, false, sizeof reached.steps));
    cr_assert_eq(reached.instance, 131071);
    cr_assert_eq(reached.depth, 5000);
    cr_assert_gt(reached.left_open, 0);
    cr_assert_geq(reached.label_length, 1000000);
    cr_assert_eq(reached.threads, 8);
    const char *spaces[] = {"<Host>",
                            "<HBW>",
                            "<Cuda>",
                            "<CudaUVM>",
                            "<CudaHostPinned>",
                            "<HIP>",
                            "<HIPHostPinned>",
                            "<HIPManaged>",
                            "<OpenMPTargetSpace>",
                            "<SYCLDeviceUSM>",
                            "<SYCLSharedUSM>",
                            "<SYCLHostUSM>",
                            "<OpenACCSpace>"};
    for (size_t i = 0; i < DC_COUNT(spaces); i++)
        cr_assert(strstr(reached.spaces, spaces[i]), "%s", spaces[i]);
}

Test(plan, plays_only_what_each_release_can)
{
    const dc_series *series;
    for (size_t i = 0; (series = dc_release_series(i)); i++) {
        reach reached = {0};
        dc_plan_play(&(dc_plan){{series, series->first, true, true},
                                .chains = true,
                                .play = survey,
                                .context = &reached});
        cr_assert_eq(reached.kinds[DC_KIND_GLOBAL_FENCE], series->first >= 30500);
        cr_assert_geq(reached.repeats, 1000, "a sampler that chains must pass some kernels on");
        cr_assert_null(memchr(reached.devices, false, sizeof reached.devices));
    }
}

static void note_series(const char *topic, const dc_scenario *scenario, void *played)
{
    (void)topic;
    for (size_t i = 0; dc_release_series(i); i++)
        if (dc_release_series(i) == scenario->program.release.series)
            *(uint64_t *)played |= UINT64_C(1) << i;
}

Test(plan, plays_every_series_of_releases)
{
    uint64_t played = 0;
    dc_plan_play(&(dc_plan){dc_release_newest(), true, .play = note_series, .context = &played});
    for (size_t i = 0; dc_release_series(i); i++)
        cr_expect(played >> i & 1, "series %zu", i);
}
