#include <stdlib.h>

#include "src/command/conform/plan.h"
#include "src/command/conform/replay.h"
#include "src/command/conform/simplify.h"

/* The word of each release, from literals alone. */
static uint32_t expected_word(uint32_t version, const dc_step *step)
{
    uint32_t type = step->truth.type * (version == 30600 ? 131072 : 16777216);
    if (version < 30500)
        return version < 30100 ? 0 : type;
    if (step->id_kind == DC_KIND_DEEP_COPY_FENCE)
        return type + 16777215;
    bool has_device = version > 30600 && step->call != DC_CALL_FENCE;
    return type + has_device * step->truth.device * 131072 + step->truth.instance;
}

/* Walks a stack for each thread, unlike dc_program_fault(). */
static bool is_well_formed(const dc_program *program)
{
    size_t stacks[DC_THREADS_MAX][DC_STEPS_MAX], depths[DC_THREADS_MAX] = {0}, open = 0;
    for (size_t i = 0; i < program->count; i++) {
        const dc_step *step = &program->steps[i];
        size_t *stack = stacks[step->thread], *depth = &depths[step->thread];
        open += (size_t)dc_step_opens(step->kind) - dc_step_closes(step->kind);
        if (step->kind <= DC_STEP_END &&
            step->devid != expected_word(program->release.version, step))
            return false;
        if (step->kind > DC_STEP_END_COPY)
            continue;
        if (dc_step_opens(step->kind))
            stack[(*depth)++] = i;
        else if (*depth == 0 || stack[--*depth] != step->opener)
            return false;
    }
    return open == 0;
}

static bool are_equal(const dc_scenario *a, const dc_scenario *b)
{
    bool equal = a->program.count == b->program.count && a->repeats == b->repeats &&
                 a->child_ids == b->child_ids && a->child_lacks == b->child_lacks &&
                 a->program.release.version == b->program.release.version &&
                 a->program.backend_count == b->program.backend_count;
    for (size_t i = 0; equal && i < a->program.count; i++) {
        const dc_step *x = &a->program.steps[i], *y = &b->program.steps[i];
        equal = dc_step_callback(x) == dc_step_callback(y) && x->thread == y->thread &&
                x->devid == y->devid && x->opener == y->opener && x->bytes == y->bytes &&
                !strcmp(x->label, y->label);
    }
    return equal;
}

static bool survives_a_file(const dc_scenario *scenario, const dc_subject *subject)
{
    json_t *document = dc_replay_write(scenario, subject);
    char *text = json_dumps(document, 0);
    dc_replay again;
    bool same = dc_replay_read(text, strlen(text), &again) &&
                are_equal(scenario, &again.scenario) &&
                again.subject.setting_count == subject->setting_count;
    json_decref(again.document);
    json_decref(document);
    free(text);
    return same;
}

static size_t count_of(const dc_program *program, dc_callback callback)
{
    size_t count = 0;
    for (size_t i = 0; i < program->count; i++)
        count += dc_step_callback(&program->steps[i]) == callback;
    return count;
}

static bool has_two_scans(const dc_scenario *candidate, void *all_well_formed)
{
    *(bool *)all_well_formed &= is_well_formed(&candidate->program);
    return count_of(&candidate->program, DC_ON_begin_parallel_scan) >= 2;
}

static void cover(dc_case *c, const dc_program *program)
{
    bool last_device = false, last_instance = false, copy_fence = false, overlap = false;
    for (size_t i = 0; i < program->count; i++) {
        const dc_step *step = &program->steps[i];
        last_device |= step->kind == DC_STEP_BEGIN && step->truth.device == 127;
        last_instance |= step->kind == DC_STEP_BEGIN && step->truth.instance == 131071;
        copy_fence |= step->id_kind == DC_KIND_DEEP_COPY_FENCE;
        overlap |= step->kind == DC_STEP_END && step[-1].kind == DC_STEP_BEGIN &&
                   step[-1].thread != step->thread;
    }
    dc_cover(c, "device 127", last_device);
    dc_cover(c, "the largest instance", last_instance);
    dc_cover(c, "a deep-copy fence", copy_fence);
    dc_cover(c, "kernels that overlap", overlap);
    dc_cover(c, "Kokkos 3.6.00", program->release.version == 30600);
    dc_cover(c, "OpenMPTarget", program->default_instance.type == DC_TYPE_OPENMPTARGET);
}

/* A drawn scenario is one that Kokkos can produce, and stays so when it is saved or shrunk. */
DC_PROPERTY(conform_scenario, 1500)
{
    dc_plan plan = {.release = dc_release_newest(), .older_releases_too = true, .chains = true};
    dc_scenario scenario;
    dc_plan_draw(&plan, c, &scenario);
    cover(c, &scenario.program);
    size_t step;
    DC_CHECK(c, is_well_formed(&scenario.program));
    DC_CHECK(c, !dc_program_fault(&scenario.program, &step));
    DC_CHECK(c, survives_a_file(&scenario, &(dc_subject){0}));

    bool all_well_formed = true;
    bool shrinks = has_two_scans(&scenario, &all_well_formed);
    dc_cover(c, "something to shrink", shrinks);
    if (!shrinks)
        return;
    dc_scenario_simplify(&scenario, has_two_scans, &all_well_formed, 1000);
    DC_CHECK(c, all_well_formed);
    DC_CHECK(c, scenario.program.count == 4 && scenario.repeats == 0 && scenario.child_ids == 0);
    DC_CHECK(c, scenario.program.default_instance.type == DC_TYPE_SERIAL);
}

/* Any text is refused with a cause, or is a scenario that Kokkos can produce. */
DC_PROPERTY(conform_replay_text, 3000)
{
    size_t size;
    const char *text = dc_draw_rest(c, "file", &size);
    dc_replay replay;
    bool taken = dc_replay_read(text, size, &replay);
    dc_cover(c, "a file with calls", taken && replay.scenario.program.count > 0);
    bool sound = !taken || (is_well_formed(&replay.scenario.program) &&
                            survives_a_file(&replay.scenario, &replay.subject));
    json_decref(replay.document);
    DC_CHECK(c, taken == (replay.error[0] == '\0'));
    DC_CHECK(c, sound);
}
