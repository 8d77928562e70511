#include "src/inprocess/virtual/devices.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "src/inprocess/runtime/virtual.h"
#include "src/inprocess/virtual/node.h"

static dc_cuda_driver driver;
static bool has_driver;
static int real_count;
static pthread_mutex_t creating = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(CUcontext) contexts[DC_VIRTUAL_GPUS_MAX];

static void open_driver(void)
{
    void *library = dc_cuda_driver_library(true);
    has_driver = library && dc_cuda_driver_bind(library, NULL, &driver);
}

const dc_cuda_driver *dc_real_driver(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_driver);
    return has_driver ? &driver : NULL;
}

static void start_driver(void)
{
    dc_node_shield_driver();
    if (!dc_real_driver() || driver.cuInit(0) || driver.cuDeviceGetCount(&real_count))
        real_count = 0;
}

bool dc_devices_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!devcheck_virtual_enabled())
        return false;
    pthread_once(&once, start_driver);
    return real_count > 0;
}

bool dc_device_exists(int ordinal)
{
    return dc_devices_start() && dc_node_has(ordinal);
}

bool dc_device_is_extra(int ordinal)
{
    return dc_device_exists(ordinal) && ordinal >= real_count;
}

int dc_device_real(int ordinal)
{
    if (ordinal < 0 || !dc_devices_start())
        return ordinal;
    return dc_node_has(ordinal) ? ordinal % real_count : INT_MAX;
}

CUresult dc_device_context(int ordinal, CUcontext *out)
{
    if ((*out = contexts[ordinal]))
        return CUDA_SUCCESS;
    CUresult result = CUDA_SUCCESS;
    pthread_mutex_lock(&creating);
    if (!(*out = contexts[ordinal]) &&
        !(result = driver.cuCtxCreate_v2(out, 0, dc_device_real(ordinal))))
        contexts[ordinal] = (result = driver.cuCtxPopCurrent(out)) ? NULL : *out;
    pthread_mutex_unlock(&creating);
    return result;
}

bool dc_device_has_context(int ordinal)
{
    return contexts[ordinal] != NULL;
}

CUresult dc_device_reset(int ordinal)
{
    /* The context keeps its ordinal while it ends, since a witness is told of that. */
    pthread_mutex_lock(&creating);
    CUresult result = contexts[ordinal] ? driver.cuCtxDestroy(contexts[ordinal]) : CUDA_SUCCESS;
    contexts[ordinal] = NULL;
    pthread_mutex_unlock(&creating);
    return result;
}

int devcheck_virtual_ordinal_of(const void *context)
{
    for (int ordinal = 0, count = dc_node_visible(); context && ordinal < count; ordinal++)
        if (contexts[ordinal] == context)
            return ordinal;
    return -1;
}

int dc_device_current(int otherwise)
{
    CUcontext context;
    if (!dc_devices_start() || driver.cuCtxGetCurrent(&context))
        return otherwise;
    int ordinal = devcheck_virtual_ordinal_of(context);
    return ordinal < 0 ? otherwise : ordinal;
}

void dc_device_rename(char *name, size_t size)
{
    size_t length = strnlen(name, size);
    snprintf(name + length, size - length, " (virtual)");
}

void dc_device_pci_text(int ordinal, char *text, int size)
{
    snprintf(text, (size_t)size, "%04X:%02X:00.0", DC_VIRTUAL_PCI_DOMAIN,
             (unsigned)dc_node_pci_bus(ordinal));
}

void dc_device_attribute(int ordinal, CUdevice_attribute attribute, int *value)
{
    if (attribute == CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID)
        *value = DC_VIRTUAL_PCI_DOMAIN;
    else if (attribute == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID)
        *value = dc_node_pci_bus(ordinal);
    else if (attribute == CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)
        *value = 0;
}
