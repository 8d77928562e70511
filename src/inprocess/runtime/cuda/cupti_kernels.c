#include <stdatomic.h>

#include "src/inprocess/runtime/aside.h"
#include "src/inprocess/runtime/cuda/cupti.h"
#include "src/inprocess/runtime/gpus.h"
#include "src/inprocess/runtime/memory/memory.h"
#include "src/inprocess/runtime/virtual.h"

/* Grows when code is unloaded, after which a handle may stand for another kernel. */
static _Atomic uint64_t unloadings;

/* Peer access between two contexts that are older than the subscription may be on already. */
static atomic_bool had_context[DC_GPUS_MAX];
static atomic_bool was_asked[DC_GPUS_MAX][DC_GPUS_MAX];

typedef struct {
    CUcontext context;
    const void *function;
    dc_layout layout;
} layout_question;

/* The driver refuses the index after the last as an invalid value. */
static bool list_parameters(dc_cuda_parameter_query *query, const void *function, dc_layout *out)
{
    CUresult result = CUDA_SUCCESS;
    size_t offset, size;
    for (out->count = 0; out->count < DC_PARAMETERS_MAX; out->count++) {
        if ((result = query(function, out->count, &offset, &size)) || size > UINT16_MAX)
            break;
        out->sizes[out->count] = (uint16_t)size;
    }
    return result == CUDA_ERROR_INVALID_VALUE;
}

/* The runtime launches a CUkernel where the driver's header says CUfunction. */
static void ask_driver_for_layout(void *data)
{
    layout_question *question = data;
    const dc_cuda_driver *driver = &dc_cupti.driver;
    dc_layout *layout = &question->layout;
    layout->is_known = !driver->cuCtxSetCurrent(question->context) &&
                       (list_parameters(driver->cuFuncGetParamInfo, question->function, layout) ||
                        list_parameters(driver->cuKernelGetParamInfo, question->function, layout));
}

static void ask_layout(const void *subject, dc_layout *out)
{
    const dc_cupti_kernel *kernel = subject;
    layout_question question = {.context = kernel->context, .function = kernel->function};
    dc_aside_run(ask_driver_for_layout, &question, sizeof question, DC_CUPTI_TIMEOUT_MS);
    *out = question.layout;
}

typedef struct {
    CUdevice device, owner;
    CUdeviceptr address;
    bool reaches;
} peer_question;

/* The driver has a device pointer for an address only if the current context can reach it. */
static void ask_driver_for_peer(void *data)
{
    peer_question *question = data;
    const dc_cuda_driver *driver = &dc_cupti.driver;
    CUcontext context;
    CUdeviceptr pointer;
    int can = 0;
    if (driver->cuDeviceCanAccessPeer(&can, question->device, question->owner) || !can ||
        driver->cuDevicePrimaryCtxRetain(&context, question->device))
        return;
    question->reaches = !driver->cuCtxSetCurrent(context) &&
                        !driver->cuPointerGetAttribute(
                            &pointer, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, question->address);
    driver->cuDevicePrimaryCtxRelease(question->device);
}

static bool was_peer_earlier(uint32_t ordinal, uint32_t owner, uint64_t address)
{
    if (!had_context[ordinal] || !had_context[owner] || was_asked[ordinal][owner])
        return false;
    peer_question question = {(CUdevice)ordinal, (CUdevice)owner, address, false};
    bool answered =
        dc_aside_run(ask_driver_for_peer, &question, sizeof question, DC_CUPTI_TIMEOUT_MS);
    was_asked[ordinal][owner] = true;
    return question.reaches || !answered;
}

void dc_cupti_note_earlier_contexts(int device_count)
{
    if (dc_virtual_in_effect()) /* virtual devices are no peers */
        return;
    for (int device = 0; device < device_count && device < DC_GPUS_MAX; device++) {
        unsigned flags;
        int active = 0;
        dc_cupti.driver.cuDevicePrimaryCtxGetState(device, &flags, &active);
        had_context[device] = active;
        for (int owner = 0; owner < device_count && owner < DC_GPUS_MAX; owner++)
            was_asked[device][owner] = false;
    }
}

void dc_cupti_read_kernel(const dc_work *launch, const dc_cupti_kernel *kernel)
{
    dc_kernel_arguments arguments = {
        dc_layouts_get(kernel->function, unloadings, ask_layout, kernel), kernel->values,
        kernel->extra, kernel->graph};
    dc_memory_read_kernel(launch, &arguments, was_peer_earlier);
}

void dc_cupti_read_graph(const dc_work *launch, CUgraphExec graph)
{
    dc_memory_read_graph(launch, graph, was_peer_earlier);
}

void dc_cupti_forget_kernels(void)
{
    unloadings++;
}
