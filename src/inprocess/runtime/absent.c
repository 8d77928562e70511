/* Takes the place of a vendor whose headers the build did not find. */
#include <stdio.h>

#include "src/inprocess/runtime/loaded.h"
#include "src/inprocess/runtime/vendor.h"

#if !DC_HAVE_CUDA || !DC_HAVE_HIP
static bool explain(char why[256], const char *toolkit, const char *variable)
{
    snprintf(why, 256, "devcheck was built without %s; build it again with %s set", toolkit,
             variable);
    return false;
}
#endif

#if !DC_HAVE_CUDA
static bool start_cupti(dc_witness *witness)
{
    return explain(witness->why_not, "the CUDA toolkit", "CUDA_HOME");
}

const dc_watcher dc_cupti_watcher = {.start = start_cupti};

void dc_cuda_list(dc_gpus_access access, dc_gpus *out)
{
    char path[PATH_MAX];
    if (access == DC_GPUS_LOAD || dc_loaded_path("libcuda", path))
        explain(out->why_none, "the CUDA toolkit", "CUDA_HOME");
}

bool dc_cuda_select(const dc_gpus *gpus, uint32_t ordinal)
{
    (void)gpus, (void)ordinal;
    return false;
}
#endif

#if !DC_HAVE_HIP
static bool start_hip(dc_witness *witness)
{
    return explain(witness->why_not, "ROCm", "ROCM_PATH");
}

const dc_watcher dc_hip_watcher = {.start = start_hip};

void dc_hip_list(dc_gpus_access access, dc_gpus *out)
{
    (void)access;
    char path[PATH_MAX];
    if (dc_loaded_path("libamdhip64", path))
        explain(out->why_none, "ROCm", "ROCM_PATH");
}

bool dc_hip_select(uint32_t ordinal)
{
    (void)ordinal;
    return false;
}
#endif
