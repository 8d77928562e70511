/* The stand-in libamdhip64: the calls that take a stream, or imply the default one. It is compiled
 * a second time for the forms that programs built with per-thread default streams call. A copy's
 * direction makes no difference here. */
#include "src/sim/hip/runtime.h"

#ifdef SIM_PER_THREAD
#define FORM(name) name##_spt
#define STREAM(handle) sim_hip_stream((handle) ? (handle) : SIM_HIP_STREAM_PER_THREAD)
#else
#define FORM(name) name
#define STREAM(handle) sim_hip_stream(handle)
#endif

int FORM(hipStreamSynchronize)(void *stream)
{
    TRY(sim_stream_wait(STREAM(stream)));
}

int FORM(hipStreamQuery)(void *stream)
{
    TRY(sim_stream_wait(STREAM(stream)));
}

int FORM(hipStreamGetFlags)(void *stream, unsigned *flags)
{
    TRY(STREAM(stream) ? DONE(*flags = STREAM(stream)->flags) : SIM_INVALID_HANDLE);
}

int FORM(hipStreamGetPriority)(void *stream, int *priority)
{
    TRY(STREAM(stream) ? DONE(*priority = STREAM(stream)->priority) : SIM_INVALID_HANDLE);
}

int FORM(hipStreamIsCapturing)(void *stream, int *status)
{
    TRY(STREAM(stream) ? DONE(*status = STREAM(stream)->capture != NULL) : SIM_INVALID_HANDLE);
}

int FORM(hipStreamBeginCapture)(void *stream, int mode)
{
    (void)mode;
    TRY(sim_stream_begin_capture(STREAM(stream)));
}

int FORM(hipStreamEndCapture)(void *stream, sim_graph **graph)
{
    TRY(sim_stream_end_capture(STREAM(stream), graph));
}

int FORM(hipStreamWaitEvent)(void *stream, sim_event *event, unsigned flags)
{
    (void)flags;
    TRY(sim_stream_wait_event(STREAM(stream), event));
}

int FORM(hipEventRecord)(sim_event *event, void *stream)
{
    TRY(sim_event_record(event, STREAM(stream)));
}

static int launch(void *stream, const void *stub, sim_extent grid, sim_extent block, size_t shared,
                  void **arguments)
{
    sim_launch work = {sim_kernel_of(stub), grid, block, shared, arguments};
    return sim_work_launch(STREAM(stream), work);
}

int FORM(hipLaunchKernel)(const void *stub, sim_extent grid, sim_extent block, void **arguments,
                          size_t shared, void *stream)
{
    TRY(launch(stream, stub, grid, block, shared, arguments));
}

int FORM(hipLaunchCooperativeKernel)(const void *stub, sim_extent grid, sim_extent block,
                                     void **arguments, unsigned shared, void *stream)
{
    TRY(launch(stream, stub, grid, block, shared, arguments));
}

int FORM(hipLaunchHostFunc)(void *stream, void (*function)(void *), void *data)
{
    TRY(sim_work_submit(STREAM(stream), (sim_work){SIM_WORK_HOST, .host = {function, data}}));
}

int FORM(hipStreamAddCallback)(void *stream, void (*callback)(void *, int, void *), void *data)
{
    int status = FORM(hipStreamQuery)(stream);
    return status ? status : DONE(callback(stream, SIM_OK, data));
}

int FORM(hipGraphLaunch)(sim_graph *executable, void *stream)
{
    TRY(sim_work_launch_graph(STREAM(stream), executable));
}

int FORM(hipMemcpy)(void *to, const void *from, size_t size, int direction)
{
    (void)direction;
    TRY(sim_work_copy(STREAM(NULL), to, from, size));
}

int FORM(hipMemcpyAsync)(void *to, const void *from, size_t size, int direction, void *stream)
{
    (void)direction;
    TRY(sim_work_copy(STREAM(stream), to, from, size));
}

int FORM(hipMemcpy2DAsync)(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                           size_t width, size_t height, int direction, void *stream)
{
    (void)direction;
    sim_work work = {SIM_WORK_COPY, .copy = {to, from, width, height, to_pitch, from_pitch}};
    TRY(sim_work_submit(STREAM(stream), work));
}

int FORM(hipMemcpy2D)(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                      size_t height, int direction)
{
    return FORM(hipMemcpy2DAsync)(to, to_pitch, from, from_pitch, width, height, direction, NULL);
}

/* NULL for `to` or `from` stands for the symbol. */
static int copy_symbol(void *stream, const void *symbol, size_t offset, void *to, const void *from,
                       size_t size)
{
    void *at;
    int status = sim_variable_locate(sim_variable_of(symbol), sim_hip_context(), offset, size, &at);
    return status ? status : sim_work_copy(STREAM(stream), to ? to : at, from ? from : at, size);
}

int FORM(hipMemcpyToSymbol)(const void *symbol, const void *from, size_t size, size_t offset)
{
    TRY(copy_symbol(NULL, symbol, offset, NULL, from, size));
}

int FORM(hipMemcpyFromSymbol)(void *to, const void *symbol, size_t size, size_t offset)
{
    TRY(copy_symbol(NULL, symbol, offset, to, NULL, size));
}

int FORM(hipMemcpyToSymbolAsync)(const void *symbol, const void *from, size_t size, size_t offset,
                                 int direction, void *stream)
{
    (void)direction;
    TRY(copy_symbol(stream, symbol, offset, NULL, from, size));
}

int FORM(hipMemcpyFromSymbolAsync)(void *to, const void *symbol, size_t size, size_t offset,
                                   int direction, void *stream)
{
    (void)direction;
    TRY(copy_symbol(stream, symbol, offset, to, NULL, size));
}

static int fill(void *stream, void *to, uint32_t value, size_t element, size_t count)
{
    return sim_work_fill(STREAM(stream), (sim_fill){to, value, element, count, 1, 0});
}

int FORM(hipMemset)(void *to, int value, size_t size)
{
    TRY(fill(NULL, to, (uint8_t)value, 1, size));
}

int FORM(hipMemsetAsync)(void *to, int value, size_t size, void *stream)
{
    TRY(fill(stream, to, (uint8_t)value, 1, size));
}

int FORM(hipMemset2DAsync)(void *to, size_t pitch, int value, size_t width, size_t height,
                           void *stream)
{
    TRY(sim_work_fill(STREAM(stream), (sim_fill){to, (uint8_t)value, 1, width, height, pitch}));
}

int FORM(hipMemset2D)(void *to, size_t pitch, int value, size_t width, size_t height)
{
    return FORM(hipMemset2DAsync)(to, pitch, value, width, height, NULL);
}

#ifndef SIM_PER_THREAD /* The rest have one form. */
typedef struct {
    sim_extent grid, block;
    size_t shared;
    void *stream;
} launch_configuration;

int hipLaunchKernelExC(const launch_configuration *with, const void *stub, void **arguments)
{
    TRY(launch(with->stream, stub, with->grid, with->block, with->shared, arguments));
}

int hipExtLaunchKernel(const void *stub, sim_extent grid, sim_extent block, void **arguments,
                       size_t shared, void *stream, sim_event *start, sim_event *end)
{
    int status = start ? hipEventRecord(start, stream) : SIM_OK;
    if (!status)
        status = hipLaunchKernel(stub, grid, block, arguments, shared, stream);
    return status || !end ? status : hipEventRecord(end, stream);
}

int hipMemcpyWithStream(void *to, const void *from, size_t size, int direction, void *stream)
{
    return hipMemcpyAsync(to, from, size, direction, stream);
}

int hipMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t size,
                       void *stream)
{
    ON_HIP_DEVICE(to_device, from_device >= 0 && from_device < sim_visible.count
                                 ? sim_work_copy(STREAM(stream), to, from, size)
                                 : SIM_INVALID_DEVICE);
}

int hipMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size)
{
    return hipMemcpyPeerAsync(to, to_device, from, from_device, size, NULL);
}

/* clang-format off */
#define COPIES(direction) \
    int hipMemcpy##direction(void *to, const void *from, size_t size) \
    { TRY(sim_work_copy(STREAM(NULL), to, from, size)); } \
    int hipMemcpy##direction##Async(void *to, const void *from, size_t size, void *stream) \
    { TRY(sim_work_copy(STREAM(stream), to, from, size)); }
#define MEMSETS(bits) \
    int hipMemsetD##bits(void *to, uint##bits##_t value, size_t count) \
    { TRY(fill(NULL, to, value, sizeof value, count)); } \
    int hipMemsetD##bits##Async(void *to, uint##bits##_t value, size_t count, void *stream) \
    { TRY(fill(stream, to, value, sizeof value, count)); }

COPIES(HtoD)
COPIES(DtoH)
COPIES(DtoD)
MEMSETS(8)
MEMSETS(16)
MEMSETS(32)
/* clang-format on */
#endif
