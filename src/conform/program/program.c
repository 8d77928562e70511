#include "src/conform/program/program.h"

#include <assert.h>

bool dc_release_has_backend(dc_release release, uint32_t type)
{
    if (type == DC_TYPE_OPENMPTARGET && release.version >= DC_VERSION(5, 1, 0))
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
        uint32_t backend, first, last;
    } spaces[] = {
        {"Host", DC_TYPE_SERIAL, 0, UINT32_MAX},
        {"Cuda", DC_TYPE_CUDA, 0, UINT32_MAX},
        {"CudaUVM", DC_TYPE_CUDA, 0, UINT32_MAX},
        {"CudaHostPinned", DC_TYPE_CUDA, 0, UINT32_MAX},
        {"HIP", DC_TYPE_HIP, 0, UINT32_MAX},
        {"HIPHostPinned", DC_TYPE_HIP, 0, UINT32_MAX},
        {"HIPManaged", DC_TYPE_HIP, DC_VERSION(3, 7, 0), UINT32_MAX},
        {"OpenMPTargetSpace", DC_TYPE_OPENMPTARGET, 0, UINT32_MAX},
        {"SYCLDeviceUSM", DC_TYPE_SYCL, 0, UINT32_MAX},
        {"SYCLSharedUSM", DC_TYPE_SYCL, DC_VERSION(3, 4, 0), UINT32_MAX},
        {"SYCLHostUSM", DC_TYPE_SYCL, DC_VERSION(3, 5, 0), UINT32_MAX},
        {"OpenACCSpace", DC_TYPE_OPENACC, 0, UINT32_MAX},
        {"HBW", DC_TYPE_SERIAL, 0, DC_VERSION(4, 2, 1)},
    };
    uint32_t version = program->release.version;
    for (size_t i = 0; i < DC_COUNT(spaces); i++) {
        bool built = spaces[i].backend == DC_TYPE_SERIAL ||
                     spaces[i].backend == program->default_instance.type;
        if (built && version >= spaces[i].first && version <= spaces[i].last && index-- == 0)
            return spaces[i].name;
    }
    return NULL;
}

bool dc_program_raises(const dc_program *program, const dc_step *step)
{
    static const uint32_t first[DC_STEP_KINDS] = {[DC_STEP_TUNE] = DC_VERSION(3, 2, 0),
                                                  [DC_STEP_SYNC_VIEW] = DC_VERSION(3, 3, 0),
                                                  [DC_STEP_MODIFY_VIEW] = DC_VERSION(3, 3, 0),
                                                  [DC_STEP_METADATA] = DC_VERSION(3, 4, 0)};
    bool is_fence = step->kind <= DC_STEP_END && step->call == DC_CALL_FENCE;
    return program->release.version >= (is_fence ? DC_VERSION(3, 5, 0) : first[step->kind]);
}

bool dc_program_spans_devices(const dc_program *program)
{
    uint32_t type = program->default_instance.type, version = program->release.version;
    return (type == DC_TYPE_CUDA && version >= DC_VERSION(4, 3, 0)) ||
           (type == DC_TYPE_HIP && version >= DC_VERSION(4, 6, 0));
}

void dc_program_start(dc_program *program, dc_release release, uint32_t backend, uint32_t host,
                      uint32_t device)
{
    bool on_host = dc_backend_is_host(backend);
    bool numbered = !on_host && (backend != DC_TYPE_SYCL || release.version >= DC_VERSION(4, 0, 0));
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
