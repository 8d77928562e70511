/* The driver's calls that name a device, for programs that call the driver themselves, as Kokkos
 * does to learn a stream's device. NVIDIA's own libraries open the driver and never come here. */
#include <dlfcn.h>

#include "src/inprocess/runtime/virtual.h"
#include "src/inprocess/virtual/devices.h"
#include "src/inprocess/virtual/node.h"

#define REAL(name, ...)                                                                            \
    (dc_real_driver() ? dc_real_driver()->name(__VA_ARGS__) : CUDA_ERROR_NOT_INITIALIZED)

/* Programs built with CUDA 12 call this by its first name, and CUDA 13's header hides the other. */
#undef cuDeviceGetUuid
__typeof__(cuDeviceGetUuid_v2) cuDeviceGetUuid;              /* NOLINT(readability-redundant-*) */
CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext ctx); /* NOLINT(readability-redundant-*) */

CUresult cuInit(unsigned Flags)
{
    dc_devices_start();
    return REAL(cuInit, Flags);
}

CUresult cuDeviceGetCount(int *count)
{
    CUresult result = REAL(cuDeviceGetCount, count);
    if (!result && dc_devices_start())
        *count = dc_node_visible();
    return result;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    CUresult result = REAL(cuDeviceGet, device, dc_device_real(ordinal));
    if (!result && dc_device_exists(ordinal))
        *device = ordinal;
    return result;
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev)
{
    CUresult result = REAL(cuDeviceGetName, name, len, dc_device_real(dev));
    if (!result && dc_device_exists(dev))
        dc_device_rename(name, (size_t)len);
    return result;
}

CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice dev)
{
    CUresult result = REAL(cuDeviceGetUuid_v2, uuid, dc_device_real(dev));
    if (!result && dc_device_exists(dev))
        dc_node_uuid(dev, uuid->bytes);
    return result;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice dev)
{
    return cuDeviceGetUuid_v2(uuid, dev);
}

CUresult cuDeviceGetPCIBusId(char *pciBusId, int len, CUdevice dev)
{
    CUresult result = REAL(cuDeviceGetPCIBusId, pciBusId, len, dc_device_real(dev));
    if (!result && dc_device_exists(dev))
        dc_device_pci_text(dev, pciBusId, len);
    return result;
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev)
{
    CUresult result = REAL(cuDeviceGetAttribute, pi, attrib, dc_device_real(dev));
    if (!result && dc_device_exists(dev))
        dc_device_attribute(dev, attrib, pi);
    return result;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev)
{
    return REAL(cuDeviceTotalMem, bytes, dc_device_real(dev));
}

CUresult cuDevicePrimaryCtxGetState(CUdevice dev, unsigned *flags, int *active)
{
    CUresult result = REAL(cuDevicePrimaryCtxGetState, dc_device_real(dev), flags, active);
    if (!result && dc_device_is_extra(dev))
        *active = dc_device_has_context(dev);
    return result;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev)
{
    return dc_device_is_extra(dev) ? dc_device_context(dev, pctx)
                                   : REAL(cuDevicePrimaryCtxRetain, pctx, dc_device_real(dev));
}

/* An extra device's context stays until it is reset, as if the runtime held it too. */
CUresult cuDevicePrimaryCtxRelease(CUdevice dev)
{
    return dc_device_is_extra(dev) ? CUDA_SUCCESS
                                   : REAL(cuDevicePrimaryCtxRelease, dc_device_real(dev));
}

CUresult cuDevicePrimaryCtxReset(CUdevice dev)
{
    return dc_device_is_extra(dev) ? dc_device_reset(dev)
                                   : REAL(cuDevicePrimaryCtxReset, dc_device_real(dev));
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    CUresult result = REAL(cuCtxGetDevice, device);
    if (!result)
        *device = dc_device_current(*device);
    return result;
}

CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext ctx)
{
    if (!ctx)
        return cuCtxGetDevice(device);
    void *library = dc_cuda_driver_library(false);
    __typeof__(cuCtxGetDevice_v2) *real = library ? dlsym(library, __func__) : NULL;
    CUresult result = real ? real(device, ctx) : CUDA_ERROR_NOT_SUPPORTED;
    if (!result && devcheck_virtual_ordinal_of(ctx) >= 0)
        *device = devcheck_virtual_ordinal_of(ctx);
    return result;
}
