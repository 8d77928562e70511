/* Two of the program's calls that must be seen while there may be no subscription, or before CUPTI
 * answers them. They are reached through the program's import slots. */
#include <cuda_runtime_api.h>

#include "ref/status.h"
#include "src/inprocess/runtime/cuda/cupti.h"
#include "src/inprocess/runtime/imports.h"

enum {
    SUBSCRIBE,
    SET_DEVICE
};

static const char *const names[] = {[SUBSCRIBE] = "cuptiSubscribe", [SET_DEVICE] = "cudaSetDevice"};
static void *_Atomic originals[DC_COUNT(names)];

static CUptiResult subscribe(CUpti_SubscriberHandle *handle, CUpti_CallbackFunc callback,
                             void *data)
{
    __typeof__(cuptiSubscribe) *original = originals[SUBSCRIBE];
    dc_cupti_give_way();
    return original(handle, callback, data);
}

static cudaError_t set_device(int device)
{
    __typeof__(cudaSetDevice) *original = originals[SET_DEVICE];
    cudaError_t error = original(device);
    if (error == cudaSuccess)
        dc_cupti_device_chosen(device);
    return error;
}

/* Calls that lead to a second copy of a library are left alone. */
static void *replace(size_t index, void *target, void *importer)
{
    (void)importer;
    if (!originals[index])
        originals[index] = target;
    if (!target || target != originals[index])
        return NULL;
    return index == SUBSCRIBE ? (void *)subscribe : (void *)set_device;
}

void dc_cupti_hook_program(void)
{
    static dc_imports imports = {.names = names, .count = DC_COUNT(names), .replace = replace};
    if (imports.loads_covered == 0)
        dc_imports_redirect(&imports);
    else
        dc_imports_catch_up(&imports);
}
