#include "src/inprocess/runtime/gpus.h"

#include <stdio.h>
#include <string.h>

#include "ref/devid.h"
#include "src/inprocess/runtime/vendor.h"

void dc_gpus_list(dc_gpus_access access, dc_gpus *out)
{
    memset(out, 0, sizeof *out);
    out->type = DC_TYPE_SERIAL;
    snprintf(out->why_none, sizeof out->why_none,
             "neither the CUDA driver nor the HIP runtime is %s",
             access == DC_GPUS_LOAD ? "installed" : "loaded");
    dc_cuda_list(access, out);
    if (out->count == 0)
        dc_hip_list(access, out);
    if (out->count > 0)
        out->why_none[0] = '\0';
}

bool dc_gpus_select(const dc_gpus *gpus, uint32_t ordinal)
{
    if (ordinal >= gpus->count)
        return false;
    return gpus->type == DC_TYPE_CUDA ? dc_cuda_select(gpus, ordinal) : dc_hip_select(ordinal);
}
