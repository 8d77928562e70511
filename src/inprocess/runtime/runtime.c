#include "src/inprocess/runtime/runtime.h"

#include "ref/devid.h"
#include "ref/status.h"
#include "src/inprocess/runtime/cuda/cuda_early.h"
#include "src/inprocess/runtime/loaded.h"

#if DC_HAVE_CUDA
extern const dc_witness_calls dc_cuda_witness;
extern const dc_gpu_calls dc_cuda_gpus;
#endif
#if DC_HAVE_HIP
extern const dc_witness_calls dc_hip_witness;
extern const dc_gpu_calls dc_hip_gpus;
#endif

const dc_runtime dc_runtimes[] = {
    {
        .name = "cuda",
        .title = "the CUDA driver",
        .witness = "cupti",
        .type = DC_TYPE_CUDA,
        .vendor = DC_VENDOR_CUDA,
        .libraries = {"libcuda"},
        /* Nsight Compute refuses to start while the variable is set. */
        .early = {{.name = "CUDA_INJECTION64_PATH",
                   .refused_by = {"ncu", "nv-nsight-cu-cli"},
                   .moved_to = DC_CUDA_NEXT_INJECTION}},
        .build_needs = "CUDA_HOME",
#if DC_HAVE_CUDA
        .witness_calls = &dc_cuda_witness,
        .gpu_calls = &dc_cuda_gpus,
#endif
    },
    {
        .name = "hip",
        .title = "the HIP runtime",
        .witness = "hip",
        .type = DC_TYPE_HIP,
        .vendor = DC_VENDOR_HIP,
        .libraries = {"libamdhip64"},
        .early = {{.name = "HSA_TOOLS_LIB", .separator = ' ', .has_quotes = true, .is_last = true}},
        .build_needs = "ROCM_PATH",
#if DC_HAVE_HIP
        .witness_calls = &dc_hip_witness,
        .gpu_calls = &dc_hip_gpus,
#endif
    },
};
const size_t dc_runtime_count = DC_COUNT(dc_runtimes);
_Static_assert(DC_COUNT(dc_runtimes) <= DC_RUNTIMES_MAX, "raise DC_RUNTIMES_MAX");

const dc_runtime *dc_runtime_of_type(uint32_t type)
{
    for (size_t i = 0; i < dc_runtime_count; i++)
        if (dc_runtimes[i].type == type)
            return &dc_runtimes[i];
    return NULL;
}

bool dc_runtime_is_loaded(const dc_runtime *runtime)
{
    for (size_t i = 0; i < DC_COUNT(runtime->libraries) && runtime->libraries[i]; i++)
        if (dc_loaded_count(runtime->libraries[i]) > 0)
            return true;
    return false;
}
