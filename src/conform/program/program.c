#include "src/conform/program/program.h"

#include <assert.h>

bool dc_release_has_backend(dc_release release, uint32_t type)
{
    if (type == DC_TYPE_OPENMPTARGET && !dc_release_has(release, DC_TRAIT_OPENMPTARGET))
        return false;
    /* Before 3.1 no backend had a code; Serial, OpenMP and Cuda stand for them. */
    return type < release.series->type_count || type <= DC_TYPE_CUDA;
}

bool dc_backend_is_host(uint32_t type)
{
    return type == DC_TYPE_SERIAL || type == DC_TYPE_OPENMP || type == DC_TYPE_HPX ||
           type == DC_TYPE_THREADS;
}

const char *dc_program_space(const dc_program *program, size_t index)
{
    static const struct {
        const char *name;
        uint32_t backend;
        dc_trait needs;
    } spaces[] = {
        {"Host", DC_TYPE_SERIAL, DC_TRAIT_ALWAYS},
        {"Cuda", DC_TYPE_CUDA, DC_TRAIT_ALWAYS},
        {"CudaUVM", DC_TYPE_CUDA, DC_TRAIT_ALWAYS},
        {"CudaHostPinned", DC_TYPE_CUDA, DC_TRAIT_ALWAYS},
        {"HIP", DC_TYPE_HIP, DC_TRAIT_ALWAYS},
        {"HIPHostPinned", DC_TYPE_HIP, DC_TRAIT_ALWAYS},
        {"HIPManaged", DC_TYPE_HIP, DC_TRAIT_HIP_MANAGED_SPACE},
        {"OpenMPTargetSpace", DC_TYPE_OPENMPTARGET, DC_TRAIT_ALWAYS},
        {"SYCLDeviceUSM", DC_TYPE_SYCL, DC_TRAIT_ALWAYS},
        {"SYCLSharedUSM", DC_TYPE_SYCL, DC_TRAIT_SYCL_SHARED_SPACE},
        {"SYCLHostUSM", DC_TYPE_SYCL, DC_TRAIT_SYCL_HOST_SPACE},
        {"OpenACCSpace", DC_TYPE_OPENACC, DC_TRAIT_ALWAYS},
        {"HBW", DC_TYPE_SERIAL, DC_TRAIT_HBW_SPACE},
    };
    for (size_t i = 0; i < DC_COUNT(spaces); i++) {
        bool built = spaces[i].backend == DC_TYPE_SERIAL ||
                     spaces[i].backend == program->default_instance.type;
        if (built && dc_release_has(program->release, spaces[i].needs) && index-- == 0)
            return spaces[i].name;
    }
    return NULL;
}

bool dc_program_raises(const dc_program *program, const dc_step *step)
{
    switch (step->kind) {
    case DC_STEP_BEGIN:
    case DC_STEP_END:
        return step->call != DC_CALL_FENCE ||
               dc_release_has(program->release, DC_TRAIT_FENCE_EVENTS);
    case DC_STEP_SYNC_VIEW:
    case DC_STEP_MODIFY_VIEW:
        return dc_release_has(program->release, DC_TRAIT_DUAL_VIEW_EVENTS);
    case DC_STEP_METADATA:
        return dc_release_has(program->release, DC_TRAIT_METADATA);
    case DC_STEP_TUNE:
        return dc_release_has(program->release, DC_TRAIT_TUNING_EVENTS);
    default:
        return true;
    }
}

bool dc_program_spans_devices(const dc_program *program)
{
    uint32_t type = program->default_instance.type;
    return (type == DC_TYPE_CUDA &&
            dc_release_has(program->release, DC_TRAIT_SEVERAL_CUDA_DEVICES)) ||
           (type == DC_TYPE_HIP && dc_release_has(program->release, DC_TRAIT_SEVERAL_HIP_DEVICES));
}

void dc_program_start(dc_program *program, dc_release release, uint32_t backend, uint32_t host,
                      uint32_t device)
{
    bool on_host = dc_backend_is_host(backend);
    bool numbered = !on_host && (backend != DC_TYPE_SYCL ||
                                 dc_release_has(release, DC_TRAIT_SYCL_DEVICE_IN_ID));
    program->release = release;
    program->default_instance = (dc_devid){backend, numbered ? device : 0, DC_DEFAULT_INSTANCE};
    program->count = program->backend_count = 0;
    if (on_host)
        host = backend;
    if (host != DC_TYPE_SERIAL)
        program->backends[program->backend_count++] = host;
    program->backends[program->backend_count++] = DC_TYPE_SERIAL;
    if (!on_host)
        program->backends[program->backend_count++] = backend;
}

uint32_t dc_program_word(const dc_program *program, dc_devid_kind kind, dc_devid truth)
{
    dc_dialect dialect = program->release.series->dialect;
    if (dialect == DC_DIALECT_TYPE_ONLY)
        truth.instance = 0; /* instances were not counted yet */
    uint32_t word = 0;
    dc_devid_encode(dialect, kind, truth, &word);
    return word;
}

size_t dc_program_add(dc_program *program, dc_step step)
{
    assert(program->count < DC_STEPS_MAX);
    if (step.kind == DC_STEP_BEGIN)
        step.devid = dc_program_word(program, step.id_kind, step.truth);
    program->steps[program->count] = step;
    return program->count++;
}

void dc_program_close(dc_program *program, size_t opener)
{
    dc_step closer = program->steps[opener];
    closer.kind++;
    closer.opener = opener;
    dc_program_add(program, closer);
}

uint32_t dc_program_threads(const dc_program *program)
{
    uint32_t threads = 1;
    for (size_t i = 0; i < program->count; i++)
        if (program->steps[i].thread >= threads)
            threads = program->steps[i].thread + 1;
    return threads;
}
