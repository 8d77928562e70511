/* Which programs Kokkos can produce. A finding on any other would blame a tool unfairly. */
#include "src/conform/program/program.h"

static bool has_backend(const dc_program *program, uint32_t type)
{
    for (size_t i = 0; i < program->backend_count; i++)
        if (program->backends[i] == type)
            return true;
    return false;
}

static bool has_space(const dc_program *program, const char *name)
{
    for (size_t i = 0; dc_program_space(program, i); i++)
        if (name && !strcmp(name, dc_program_space(program, i)))
            return true;
    return false;
}

static const char *fault_of_id(const dc_program *program, size_t index)
{
    const dc_step *step = &program->steps[index];
    dc_devid id = step->truth, usual = program->default_instance;
    bool is_special = step->id_kind >= DC_KIND_GLOBAL_FENCE;
    bool may_roam = id.type == usual.type && id.instance > DC_DEFAULT_INSTANCE &&
                    dc_program_spans_devices(program);
    if (!has_backend(program, id.type))
        return "its backend is not part of the build";
    if ((step->call == DC_CALL_FENCE) == (step->id_kind == DC_KIND_KERNEL))
        return "its kind does not suit the call";
    if (step->id_kind == DC_KIND_DEEP_COPY_FENCE && id.type != DC_TYPE_CUDA &&
        id.type != DC_TYPE_HIP)
        return "only Cuda and HIP raise deep-copy fences";
    if (is_special != (id.instance == 0) || id.instance > DC_INSTANCE_MAX)
        return "global and deep-copy fences have instance 0, and nothing else has";
    if (id.device > DC_DEVICE_MAX ||
        (!may_roam && id.device != (id.type == usual.type ? usual.device : 0)))
        return "this instance cannot be on that device";
    for (const dc_step *other = program->steps; other < step; other++)
        if (other->kind == DC_STEP_BEGIN && other->truth.type == id.type &&
            other->truth.instance == id.instance && other->truth.device != id.device)
            return "its instance was on another device before";
    return NULL;
}

static bool nests(dc_step_kind kind)
{
    return kind < DC_STEP_ALLOCATE;
}

static const char *fault_of_closer(const dc_program *program, size_t index, bool *open)
{
    const dc_step *step = &program->steps[index];
    if (step->opener >= index || !open[step->opener])
        return "it closes nothing that is open";
    open[step->opener] = false;
    for (size_t i = step->opener; nests(step->kind) && i < index; i++)
        if (open[i] && nests(program->steps[i].kind) && program->steps[i].thread == step->thread)
            return "something that began later on its thread is still open";
    return NULL;
}

static const char *fault_of_step(const dc_program *program, size_t index, bool *open)
{
    const dc_step *step = &program->steps[index];
    if (dc_step_closes(step->kind))
        return fault_of_closer(program, index, open);
    open[index] = dc_step_opens(step->kind);
    if (!dc_program_raises(program, step))
        return "this release never makes that call";
    if (step->kind == DC_STEP_TUNE && step->thread != 0)
        return "only the main thread tunes";
    if (step->kind == DC_STEP_ALLOCATE || step->kind == DC_STEP_BEGIN_COPY)
        return has_space(program, step->space) ? NULL : "the build has no such memory space";
    return step->kind == DC_STEP_BEGIN ? fault_of_id(program, index) : NULL;
}

const char *dc_program_fault(const dc_program *program, size_t *step)
{
    bool open[DC_STEPS_MAX] = {0};
    for (*step = 0; *step < program->count; ++*step) {
        const char *fault = fault_of_step(program, *step, open);
        if (fault)
            return fault;
    }
    for (*step = 0; *step < program->count; ++*step)
        if (open[*step])
            return "it is never closed";
    return NULL;
}
