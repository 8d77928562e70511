#include "src/inprocess/runtime/runtime.h"

#include "ref/devid.h"
#include "ref/status.h"
#include "src/inprocess/runtime/loaded.h"
#include "src/inprocess/runtime/openacc/openacc.h"
#include "src/inprocess/runtime/openmp/openmp_devices.h"
#include "src/inprocess/runtime/sycl/sycl_devices.h"

#if DC_HAVE_CUDA
extern const dc_witness_calls dc_cuda_witness;
extern const dc_gpu_calls dc_cuda_gpus;
#endif
#if DC_HAVE_HIP
extern const dc_witness_calls dc_hip_witness;
extern const dc_gpu_calls dc_hip_gpus;
#endif
extern const dc_witness_calls dc_sycl_witness, dc_ompt_witness, dc_openacc_witness;
extern const dc_gpu_calls dc_level_zero_gpus;

const dc_runtime dc_runtimes[] = {
    {
        .name = "cuda",
        .title = "the CUDA driver",
        .witness = "cupti",
        .type = DC_TYPE_CUDA,
        .has_masks = true,
        .vendor = DC_VENDOR_CUDA,
        .tells_contexts = true,
        .libraries = {"libcuda"},
        /* Nsight Compute refuses to start while the variable is set. */
        .injection = {{.name = "CUDA_INJECTION64_PATH",
                       .refused_by = {"ncu", "nv-nsight-cu-cli"},
                       .moved_to = "DEVCHECK_NEXT_CUDA_INJECTION"}},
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
        .has_masks = true,
        .vendor = DC_VENDOR_HIP,
        .libraries = {"libamdhip64"},
        .injection =
            {{.name = "HSA_TOOLS_LIB", .separator = ' ', .has_quotes = true, .is_last = true}},
        .build_needs = "ROCM_PATH",
#if DC_HAVE_HIP
        .witness_calls = &dc_hip_witness,
        .gpu_calls = &dc_hip_gpus,
#endif
    },
    {
        .name = "sycl",
        .title = "the SYCL runtime",
        .witness = "xpti",
        .type = DC_TYPE_SYCL,
        .has_masks = true,
        .vendor = DC_VENDOR_LEVEL_ZERO,
        .is_layered = true,
        .libraries = {"libsycl"},
        .injection = {{.name = "XPTI_TRACE_ENABLE", .value = "1"},
                      {.name = "XPTI_FRAMEWORK_DISPATCHER", .value = "libxptifw.so"},
                      {.name = "XPTI_SUBSCRIBERS", .separator = ','},
                      {.name = "UR_ENABLE_LAYERS", .value = "UR_LAYER_TRACING", .separator = ','}},
        .witness_calls = &dc_sycl_witness,
        .gpu_calls = &dc_level_zero_gpus,
        .count_devices = dc_sycl_devices_count,
    },
    {
        .name = "openmp",
        .title = "the OpenMP target runtime",
        .witness = "ompt",
        .type = DC_TYPE_OPENMPTARGET,
        .is_layered = true,
        .libraries = {"libomptarget"},
        .injection = {{.name = "OMP_TOOL_LIBRARIES", .separator = ':'}},
        .witness_calls = &dc_ompt_witness,
        .count_devices = dc_openmp_devices_count,
    },
    {
        .name = "openacc",
        .title = "the OpenACC runtime",
        .witness = "openacc",
        .type = DC_TYPE_OPENACC,
        .is_layered = true,
        /* Not libgomp itself, which every OpenMP program of GCC's loads. */
        .libraries = {"libacchost", "libgomp-plugin-nvptx", "libgomp-plugin-gcn"},
        .witness_calls = &dc_openacc_witness,
        .count_devices = dc_openacc_count_devices,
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
