/* Shared by the parts of the stand-in libcuda. */
#ifndef SIM_CUDA_DRIVER_H
#define SIM_CUDA_DRIVER_H

#include "src/sim/cuda/private.h"
#include "src/sim/model/graph.h"

sim_context *sim_driver_current(void);

/* Why a call cannot even begin: the driver has not started, or a fault says so. */
int sim_driver_refusal(const char *call);

typedef struct {
    CUpti_CallbackId id;
    const char *name;
    const void *parameters;
    const char *kernel;
    CUresult result;
    uint32_t correlation_id;
    uint64_t correlation_data;
} sim_traced_call;

void sim_driver_trace(sim_traced_call *call, CUpti_ApiCallbackSite site);
void sim_driver_trace_resource(CUpti_CallbackIdResource id, const sim_context *context,
                               sim_stream *stream, void *descriptor);
void sim_driver_trace_node(sim_graph_node *node);

/* The runtime launches a CUkernel where a CUfunction is declared. The two are told apart by the
 * lowest bit, since the calls that describe one refuse the other. */
static inline CUfunction sim_function_handle(sim_kernel *kernel)
{
    return (CUfunction)((uintptr_t)kernel | 1);
}

static inline sim_kernel *sim_kernel_behind(const void *handle)
{
    return (sim_kernel *)((uintptr_t)handle & ~(uintptr_t)1);
}

/* The work that a CUDA_MEMCPY2D describes, or the first plane of a CUDA_MEMCPY3D. */
#define CORNER(copy, side)                                                                         \
    (((copy)->side##MemoryType == CU_MEMORYTYPE_HOST ? (char *)(copy)->side##Host                  \
                                                     : (char *)(copy)->side##Device) +             \
     (copy)->side##Y * (copy)->side##Pitch + (copy)->side##XInBytes)
#define COPY_OF_ROWS(rows)                                                                         \
    ((sim_work){SIM_WORK_COPY,                                                                     \
                .copy = {CORNER(rows, dst), CORNER(rows, src), (rows)->WidthInBytes,               \
                         (rows)->Height, (rows)->dstPitch, (rows)->srcPitch}})

/* Actions, which give a status. */
#define DONE(expression) ((void)(expression), SIM_OK)
#define IN_CONTEXT(action) (sim_driver_current() ? (int)(action) : SIM_INVALID_CONTEXT)
#define ON_DEVICE(device, action)                                                                  \
    ((device) >= 0 && (device) < sim_visible.count ? (int)(action) : SIM_INVALID_DEVICE)

/* The body of a call that CUPTI's subscriber does not hear of. */
#define UNTRACED(action)                                                                           \
    int refusal = sim_driver_refusal(__func__);                                                    \
    return (CUresult)(refusal ? refusal : (int)(action))

/* The body of one that it does, with NVIDIA's own record of parameters. The second macro of each
 * pair sees the name that cuda.h makes of the call's, such as cuMemAlloc_v2. */
#define TRACED_RECORD(call, action, record, kernel_name)                                           \
    sim_traced_call traced = {.id = CUPTI_DRIVER_TRACE_CBID_##call,                                \
                              .name = #call,                                                       \
                              .parameters = (record),                                              \
                              .kernel = (kernel_name)};                                            \
    int refusal = sim_driver_refusal(#call);                                                       \
    sim_driver_trace(&traced, CUPTI_API_ENTER);                                                    \
    traced.result = (CUresult)(refusal ? refusal : (int)(action));                                 \
    sim_driver_trace(&traced, CUPTI_API_EXIT);                                                     \
    return traced.result
#define TRACED_EXPANDED(call, kernel_name, action, ...)                                            \
    call##_params record = {__VA_ARGS__};                                                          \
    TRACED_RECORD(call, action, &record, kernel_name)
#define TRACED(call, action, ...) TRACED_EXPANDED(call, NULL, action, __VA_ARGS__)
#define TRACED_LAUNCH(call, function, action, ...)                                                 \
    TRACED_EXPANDED(call, (function) ? sim_kernel_behind(function)->name : NULL, action,           \
                    __VA_ARGS__)

#endif
