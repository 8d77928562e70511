#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ref/devid.h"
#include "ref/setting.h"
#include "src/inprocess/runtime/aside.h"
#include "src/inprocess/runtime/cuda/cupti.h"
#include "src/inprocess/runtime/names.h"
#include "src/inprocess/runtime/source.h"
#include "src/inprocess/runtime/virtual.h"

/* CU_DEVICE_ATTRIBUTE_MPS_ENABLED, which headers and drivers before CUDA 12.3 lack. */
#define MPS_ENABLED ((CUdevice_attribute)133)

/* A MIG instance has a UUID of its own beside its GPU's, and a name such as "A100 MIG 1g.5gb". */
static bool is_mig_instance(const dc_cuda_driver *driver, CUdevice device, const CUuuid *own,
                            const char *name)
{
    CUuuid whole;
    return strstr(name, " MIG ") ||
           (!driver->uuid_of_gpu(&whole, device) && memcmp(&whole, own, sizeof whole));
}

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
    gpu->is_partition = is_mig_instance(driver, device, &uuid, gpu->name);
    dc_gpu_name_uuid(gpu, uuid.bytes);
    /* A driver before CUDA 11.4 gives only the GPU's UUID, which must not pass for an instance's.
     */
    if (gpu->is_partition && driver->cuDeviceGetUuid_v2 != driver->uuid_of_gpu)
        memcpy(gpu->uuid, "MIG", strlen("MIG"));
    dc_gpu_name_pci(gpu, pci);
    gpu->has_context = active;
    int mps = 0;
    gpu->has_mps = !driver->cuDeviceGetAttribute(&mps, MPS_ENABLED, device) && mps;
    return CUDA_SUCCESS;
}

static void explain(const dc_cuda_driver *driver, CUresult result, dc_gpus *out)
{
    const char *name = NULL;
    driver->cuGetErrorName(result, &name);
    dc_source_refuse(out->why_none, "the CUDA driver says %s",
                     name ? name : "that it cannot start");
    out->failed = result != CUDA_ERROR_NO_DEVICE && result != CUDA_ERROR_NOT_INITIALIZED &&
                  result != CUDA_ERROR_STUB_LIBRARY;
}

/* A mask that gives every rank the same GPU also hides the idle ones from the runtime. Their device
 * files are still there, and a scheduler's cgroup closes those of other jobs. */
static int64_t count_behind_mask(const dc_cuda_driver *driver, const dc_gpus *gpus)
{
    int64_t count = 0;
    if (!getenv("CUDA_VISIBLE_DEVICES") || gpus->gpus[0].is_partition)
        return DC_NONE;
    if (gpus->is_virtual || driver->is_simulated) {
        const char *text = getenv(gpus->is_virtual ? DC_VIRTUAL_VARIABLE : "DEVCHECK_SIM_GPUS");
        return text && dc_setting_integer(text, 1, DC_GPUS_MAX, &count) == DC_OK ? count : DC_NONE;
    }
    glob_t files;
    if (glob("/dev/nvidia[0-9]*", GLOB_NOSORT, NULL, &files) != 0)
        return DC_NONE;
    for (size_t i = 0; i < files.gl_pathc; i++)
        count += access(files.gl_pathv[i], R_OK | W_OK) == 0;
    globfree(&files);
    return count;
}

static void describe_all(const dc_cuda_driver *driver, dc_gpus *out)
{
    int count = 0;
    CUresult result = driver->cuDeviceGetCount(&count);
    if (count > DC_GPUS_MAX)
        count = DC_GPUS_MAX;
    for (int ordinal = 0; ordinal < count && !result; ordinal++)
        result = describe(driver, ordinal, &out->gpus[ordinal]);
    if (result || count == 0)
        explain(driver, result ? result : CUDA_ERROR_NO_DEVICE, out);
    else
        out->count = (uint32_t)count;
    out->on_node = count_behind_mask(driver, out);
}

static void describe_aside(void *data)
{
    dc_gpus *out = data;
    describe_all(out->is_virtual ? &dc_cupti.shown : &dc_cupti.driver, out);
}

static void fail(dc_gpus *out, const char *reason)
{
    out->failed = true;
    dc_source_refuse(out->why_none, "the CUDA driver %s", reason);
}

static void ask(void *library, bool may_start, dc_gpus *out)
{
    dc_cuda_driver driver;
    CUresult result;
    if (!dc_cuda_driver_bind(library, out->is_virtual ? dc_virtual_library() : NULL, &driver))
        fail(out, "lacks cuDeviceGetCount");
    else if (may_start && (result = driver.cuInit(0)))
        explain(&driver, result, out);
    else
        describe_all(&driver, out);
}

static void list(dc_gpus_access access, dc_gpus *out)
{
    bool may_load = access == DC_GPUS_LOAD, is_watched = dc_cupti_may_be_in_callback();
    void *library = is_watched ? NULL : dc_cuda_driver_library(may_load);
    if (!library && !is_watched)
        return;
    out->type = DC_TYPE_CUDA;
    out->is_virtual = may_load ? dc_virtual_library() != NULL : dc_virtual_in_effect();
    if (!may_load && dc_source_is_entering(DC_TYPE_CUDA))
        dc_source_refuse(out->why_none, "the CUDA driver is still starting");
    else if (library)
        ask(library, may_load, out);
    else if (!dc_aside_run(describe_aside, out, sizeof *out, DC_CUPTI_TIMEOUT_MS))
        fail(out, "did not answer");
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
