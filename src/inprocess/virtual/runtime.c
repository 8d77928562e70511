/* The runtime's calls that count, choose and describe devices. The rest work in the current context
 * and need no help. A bad ordinal goes on to the runtime as one that it lacks too, so that the
 * error, and the thread's last error, are its own. */
#include <limits.h>
#include <stddef.h>
#include <strings.h>

#include "src/inprocess/runtime/virtual.h"
#include "src/inprocess/virtual/devices.h"
#include "src/inprocess/virtual/node.h"
#include "src/inprocess/virtual/real_runtime.h"

/* CUDA 12 calls this cudaGetDeviceProperties_v2, and the versions on either side do not. */
#undef cudaGetDeviceProperties
typedef cudaError_t properties_call(struct cudaDeviceProp *prop, int device);
properties_call cudaGetDeviceProperties, cudaGetDeviceProperties_v2; /* NOLINT(*-redundant-*) */

cudaError_t cudaGetDeviceCount(int *count)
{
    bool is_virtual = dc_devices_start();
    cudaError_t error = REAL(cudaGetDeviceCount, count);
    if (!error && is_virtual)
        *count = dc_node_visible();
    return error;
}

/* The driver's and the runtime's codes agree for whatever creating a context can return. */
static cudaError_t enter_extra_device(int device)
{
    CUcontext context;
    CUresult result = dc_device_context(device, &context);
    return (cudaError_t)(result ? result : dc_real_driver()->cuCtxSetCurrent(context));
}

cudaError_t cudaSetDevice(int device)
{
    if (!dc_device_is_extra(device))
        return REAL(cudaSetDevice, dc_device_real(device));
    int count;
    cudaError_t error = cudaGetDeviceCount(&count); /* which starts the runtime */
    return error ? error : enter_extra_device(device);
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags)
{
    CUcontext context;
    return dc_device_is_extra(device)
               ? (cudaError_t)dc_device_context(device, &context)
               : REAL(cudaInitDevice, dc_device_real(device), deviceFlags, flags);
}

cudaError_t cudaGetDevice(int *device)
{
    cudaError_t error = REAL(cudaGetDevice, device);
    if (!error)
        *device = dc_device_current(*device);
    return error;
}

/* The device stays current, which here takes a new context. */
cudaError_t cudaDeviceReset(void)
{
    int device = dc_device_current(-1);
    if (device < 0)
        return REAL(cudaDeviceReset, );
    CUresult result = dc_device_reset(device);
    return result ? (cudaError_t)result : enter_extra_device(device);
}

/* The name and the UUID come first in every version of the structure. The PCI bus, slot and domain
 * follow each other at an offset that moves, and the program's CUDA need not be that of this build.
 */
static int *pci_fields(struct cudaDeviceProp *prop)
{
    int major = dc_real_runtime_major();
    size_t offset = major == CUDART_VERSION / 1000 ? offsetof(struct cudaDeviceProp, pciBusID)
                    : major == 12                  ? 584
                    : major == 13                  ? 568
                                                   : 0;
    return offset ? (int *)((char *)prop + offset) : NULL;
}

static cudaError_t describe(cudaError_t error, struct cudaDeviceProp *prop, int device)
{
    if (error || !dc_device_exists(device))
        return error;
    dc_device_rename(prop->name, sizeof prop->name);
    dc_node_uuid(device, prop->uuid.bytes);
    int *pci = pci_fields(prop);
    if (pci) {
        dc_device_attribute(device, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, &pci[0]);
        dc_device_attribute(device, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, &pci[1]);
        dc_device_attribute(device, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, &pci[2]);
    }
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    return describe(REAL(cudaGetDeviceProperties, prop, dc_device_real(device)), prop, device);
}

cudaError_t cudaGetDeviceProperties_v2(struct cudaDeviceProp *prop, int device)
{
    return describe(REAL(cudaGetDeviceProperties_v2, prop, dc_device_real(device)), prop, device);
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device)
{
    cudaError_t error = REAL(cudaDeviceGetAttribute, value, attr, dc_device_real(device));
    if (!error && dc_device_exists(device))
        dc_device_attribute(device, (CUdevice_attribute)attr, value);
    return error;
}

cudaError_t cudaDeviceGetPCIBusId(char *pciBusId, int len, int device)
{
    cudaError_t error = REAL(cudaDeviceGetPCIBusId, pciBusId, len, dc_device_real(device));
    if (!error && dc_device_exists(device))
        dc_device_pci_text(device, pciBusId, len);
    return error;
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *pciBusId)
{
    if (!device || !pciBusId || !dc_devices_start())
        return REAL(cudaDeviceGetByPCIBusId, device, pciBusId);
    for (int ordinal = 0; dc_node_has(ordinal); ordinal++) {
        char address[16];
        dc_device_pci_text(ordinal, address, sizeof address);
        if (!strncasecmp(pciBusId, address, sizeof "0000:00:00" - 1)) {
            *device = ordinal;
            return cudaSuccess;
        }
    }
    return REAL(cudaSetDevice, INT_MAX);
}

/* Virtual devices are no peers, so a program takes the path that copies. */
cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice)
{
    cudaError_t error = REAL(cudaDeviceCanAccessPeer, canAccessPeer, dc_device_real(device),
                             dc_device_real(peerDevice));
    if (!error && dc_devices_start())
        *canAccessPeer = 0;
    return error;
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags)
{
    return dc_device_exists(peerDevice)
               ? cudaErrorPeerAccessUnsupported
               : REAL(cudaDeviceEnablePeerAccess, dc_device_real(peerDevice), flags);
}
