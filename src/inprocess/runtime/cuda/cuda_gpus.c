#include <stdio.h>

#include "ref/devid.h"
#include "src/inprocess/runtime/cuda/cuda_driver.h"
#include "src/inprocess/runtime/names.h"
#include "src/inprocess/runtime/runtime.h"
#include "src/inprocess/runtime/virtual.h"

static CUresult describe(const dc_cuda_driver *driver, int ordinal, dc_gpu *gpu)
{
    CUdevice device;
    CUuuid uuid;
    char pci[32];
    unsigned flags;
    int active;
    CUresult result;
    if ((result = driver->cuDeviceGet(&device, ordinal)) ||
        (result = driver->cuDeviceGetUuid_v2(&uuid, device)) ||
        (result = driver->cuDeviceGetPCIBusId(pci, sizeof pci, device)) ||
        (result = driver->cuDeviceGetName(gpu->name, sizeof gpu->name, device)) ||
        (result = driver->cuDevicePrimaryCtxGetState(device, &flags, &active)))
        return result;
    dc_gpu_name_uuid(gpu, uuid.bytes);
    dc_gpu_name_pci(gpu, pci);
    gpu->has_context = active;
    return CUDA_SUCCESS;
}

static CUresult describe_all(const dc_cuda_driver *driver, dc_gpus *out)
{
    int count = 0;
    CUresult result = driver->cuDeviceGetCount(&count);
    if (count > DC_GPUS_MAX)
        count = DC_GPUS_MAX;
    for (int ordinal = 0; ordinal < count && !result; ordinal++)
        result = describe(driver, ordinal, &out->gpus[ordinal]);
    out->count = result ? 0 : (uint32_t)count;
    return result;
}

static void list(dc_gpus_access access, dc_gpus *out)
{
    bool may_load = access == DC_GPUS_LOAD;
    void *library = dc_cuda_driver_library(may_load);
    if (!library)
        return;
    out->type = DC_TYPE_CUDA;
    out->is_virtual = may_load ? dc_virtual_library() != NULL : dc_virtual_in_effect();
    dc_cuda_driver driver;
    if (!dc_cuda_driver_bind(library, out->is_virtual ? dc_virtual_library() : NULL, &driver)) {
        snprintf(out->why_none, sizeof out->why_none, "the CUDA driver is older than CUDA 12");
        return;
    }
    CUresult result = may_load ? driver.cuInit(0) : CUDA_SUCCESS;
    if (!result)
        result = describe_all(&driver, out);
    if (out->count > 0)
        return;
    const char *name = NULL;
    driver.cuGetErrorName(result ? result : CUDA_ERROR_NO_DEVICE, &name);
    snprintf(out->why_none, sizeof out->why_none, "the CUDA driver says %s",
             name ? name : "that it cannot start");
}

/* The runtime, shared or static, takes its current device from the driver's current context. */
static bool select_gpu(const dc_gpus *gpus, uint32_t ordinal)
{
    void *library = dc_cuda_driver_library(false);
    dc_cuda_driver driver;
    CUdevice device;
    CUcontext context;
    return library &&
           dc_cuda_driver_bind(library, gpus->is_virtual ? dc_virtual_library() : NULL, &driver) &&
           !driver.cuDeviceGet(&device, (int)ordinal) &&
           !driver.cuDevicePrimaryCtxRetain(&context, device) && !driver.cuCtxSetCurrent(context);
}

const dc_gpu_calls dc_cuda_gpus = {list, select_gpu};
