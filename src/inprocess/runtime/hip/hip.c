/* The witness on AMD: wrappers around the HIP runtime's calls, written into the program's import
 * slots. The tracing interfaces differ in each of ROCm 5, 6 and 7, and the newest cannot attach to
 * a runtime that has started, as it has by the time Kokkos loads a tool. */
#include <dlfcn.h>
#include <elf.h>
#include <hip/hip_runtime_api.h>
#include <stdatomic.h>
#include <stdio.h>

#include "ref/devid.h"
#include "ref/status.h"
#include "src/inprocess/runtime/imports.h"
#include "src/inprocess/runtime/loaded.h"
#include "src/inprocess/runtime/source.h"

#define LEGACY_STREAM ((hipStream_t)1) /* hipStreamLegacy, from ROCm 6.2 */

static struct {
    __typeof__(hipGetDevice) *current_device;
    __typeof__(hipGetStreamDeviceId) *stream_device;
    __typeof__(hipStreamIsCapturing) *is_capturing;
} hip;

static atomic_bool watching, has_captured;
static void cover_new_libraries(void);

static bool current(uint32_t *ordinal)
{
    int device = -1;
    if (hip.current_device(&device) != hipSuccess || device < 0)
        return false;
    *ordinal = (uint32_t)device;
    return true;
}

/* A created stream is known by its address. The built-in ones exist once for each device, or for
 * each device and thread, and get numbers that no such address can have. */
static bool place(hipStream_t stream, dc_work *work)
{
    static _Thread_local char own_streams[DC_GPUS_MAX];
    if (stream && stream != LEGACY_STREAM && stream != hipStreamPerThread) {
        int device = hip.stream_device(stream);
        work->ordinal = (uint32_t)device;
        work->stream = (uintptr_t)stream;
        return device >= 0;
    }
    if (!current(&work->ordinal))
        return false;
    work->stream = (stream == hipStreamPerThread ? (uintptr_t)own_streams : 1) + work->ordinal;
    return true;
}

static bool is_being_captured(hipStream_t stream)
{
    hipStreamCaptureStatus status;
    return has_captured && stream && stream != LEGACY_STREAM &&
           hip.is_capturing(stream, &status) == hipSuccess && status != hipStreamCaptureStatusNone;
}

static void saw(dc_work_kind kind, hipStream_t stream)
{
    dc_work work = {.kind = kind, .type = DC_TYPE_HIP};
    if (!watching || is_being_captured(stream))
        return;
    if (kind == DC_WORK_DEVICE_WAIT ? current(&work.ordinal) : place(stream, &work))
        dc_source_report(&work);
    else
        dc_source_count_missed(DC_TYPE_HIP);
    if (kind == DC_WORK_STREAM_WAIT || kind == DC_WORK_DEVICE_WAIT)
        cover_new_libraries(); /* after a wait, where the time does not count */
}

/* X(name, kind, stream, parameters, arguments). A call named _spt is its twin for programs built
 * with per-thread default streams. */
/* clang-format off */
#define TWINS(X, name, kind, stream, parameters, arguments) \
    X(name, kind, stream, parameters, arguments) \
    X(name##_spt, kind, (stream) ? (stream) : hipStreamPerThread, parameters, arguments)
#define KERNEL (const void *f, dim3 grid, dim3 block, void **args, size_t shared, hipStream_t s)
#define MODULE_KERNEL(...) (hipFunction_t f, unsigned gx, unsigned gy, unsigned gz, unsigned bx, \
    unsigned by, unsigned bz, unsigned shared, hipStream_t s, __VA_ARGS__)
#define MEMSETS(X, name, value_type) \
    X(name, DC_WORK_MEMSET, NULL, (hipDeviceptr_t to, value_type value, size_t n), (to, value, n)) \
    X(name##Async, DC_WORK_MEMSET, s, (hipDeviceptr_t to, value_type value, size_t n, \
      hipStream_t s), (to, value, n, s))
#define WATCHED_CALLS(X) \
    TWINS(X, hipLaunchKernel, DC_WORK_LAUNCH, s, KERNEL, (f, grid, block, args, shared, s)) \
    TWINS(X, hipLaunchCooperativeKernel, DC_WORK_LAUNCH, s, (const void *f, dim3 grid, dim3 block, \
          void **args, unsigned shared, hipStream_t s), (f, grid, block, args, shared, s)) \
    TWINS(X, hipGraphLaunch, DC_WORK_LAUNCH, s, (hipGraphExec_t graph, hipStream_t s), (graph, s)) \
    X(hipExtLaunchKernel, DC_WORK_LAUNCH, s, (const void *f, dim3 grid, dim3 block, void **args, \
      size_t shared, hipStream_t s, hipEvent_t begun, hipEvent_t ended, int flags), \
      (f, grid, block, args, shared, s, begun, ended, flags)) \
    X(hipModuleLaunchKernel, DC_WORK_LAUNCH, s, MODULE_KERNEL(void **args, void **extra), \
      (f, gx, gy, gz, bx, by, bz, shared, s, args, extra)) \
    X(hipModuleLaunchCooperativeKernel, DC_WORK_LAUNCH, s, MODULE_KERNEL(void **args), \
      (f, gx, gy, gz, bx, by, bz, shared, s, args)) \
    TWINS(X, hipMemset, DC_WORK_MEMSET, (hipStream_t)NULL, (void *to, int value, size_t n), \
          (to, value, n)) \
    TWINS(X, hipMemsetAsync, DC_WORK_MEMSET, s, (void *to, int value, size_t n, hipStream_t s), \
          (to, value, n, s)) \
    TWINS(X, hipMemset2D, DC_WORK_MEMSET, (hipStream_t)NULL, (void *to, size_t pitch, int value, \
          size_t width, size_t height), (to, pitch, value, width, height)) \
    TWINS(X, hipMemset2DAsync, DC_WORK_MEMSET, s, (void *to, size_t pitch, int value, size_t width, \
          size_t height, hipStream_t s), (to, pitch, value, width, height, s)) \
    MEMSETS(X, hipMemsetD8, unsigned char) \
    MEMSETS(X, hipMemsetD16, unsigned short) \
    MEMSETS(X, hipMemsetD32, int) \
    TWINS(X, hipStreamSynchronize, DC_WORK_STREAM_WAIT, s, (hipStream_t s), (s)) \
    X(hipDeviceSynchronize, DC_WORK_DEVICE_WAIT, NULL, (void), ())

#define CAPTURE_CALLS(X) \
    TWINS(X, hipStreamBeginCapture, 0, s, (hipStream_t s, hipStreamCaptureMode mode), (s, mode)) \
    X(hipStreamBeginCaptureToGraph, 0, s, (hipStream_t s, hipGraph_t graph, const void *nodes, \
      const void *edges, size_t n, hipStreamCaptureMode mode), (s, graph, nodes, edges, n, mode))
/* clang-format on */

/* NOLINTBEGIN(bugprone-macro-parentheses): these are parameter and argument lists. */
#define WRAP(name, parameters, arguments, on_success)                                              \
    static hipError_t(*real_##name) parameters;                                                    \
    static hipError_t watch_##name parameters                                                      \
    {                                                                                              \
        hipError_t error = real_##name arguments;                                                  \
        if (error == hipSuccess)                                                                   \
            on_success;                                                                            \
        return error;                                                                              \
    }
/* Declaring each again makes the compiler compare our parameters with AMD's. */
#define WRAP_WORK(name, kind, stream, parameters, arguments)                                       \
    typedef hipError_t name##_type parameters;                                                     \
    name##_type name;                                                                              \
    WRAP(name, parameters, arguments, saw(kind, stream))
/* NOLINTEND(bugprone-macro-parentheses) */
#define WRAP_CAPTURE(name, kind, stream, parameters, arguments)                                    \
    WRAP(name, parameters, arguments, has_captured = true)
WATCHED_CALLS(WRAP_WORK)
CAPTURE_CALLS(WRAP_CAPTURE)

/* How hipLaunchConfig_t begins. It came with ROCm 7, and the headers may be older. */
typedef struct {
    dim3 grid, block;
    size_t shared;
    hipStream_t stream;
} launch_config;
WRAP(hipLaunchKernelExC, (const launch_config *config, const void *f, void **args),
     (config, f, args), saw(DC_WORK_LAUNCH, config->stream))

static __typeof__(hipStreamDestroy) *real_hipStreamDestroy;
static hipError_t watch_hipStreamDestroy(hipStream_t stream)
{
    dc_work work = {.kind = DC_WORK_STREAM_GONE, .type = DC_TYPE_HIP};
    bool placed = watching && place(stream, &work);
    hipError_t error = real_hipStreamDestroy(stream);
    if (placed && error == hipSuccess)
        dc_source_report(&work);
    return error;
}

#define HOOK(name, ...) {#name, (void *)watch_##name, (void **)&real_##name},
#define OTHER_CALLS(X) X(hipLaunchKernelExC, ) X(hipStreamDestroy, )
static const dc_hook hooks[] = {WATCHED_CALLS(HOOK) CAPTURE_CALLS(HOOK) OTHER_CALLS(HOOK)};
#define HOOK_COUNT DC_COUNT(hooks)

static void cover_new_libraries(void)
{
    if (!dc_imports_redirect(hooks, HOOK_COUNT))
        dc_source_count_missed(DC_TYPE_HIP);
}

/* A tool that was preloaded in front of the runtime stays in front of it. */
static void *find_original(void *runtime, const char *name)
{
    void *first = dlsym(RTLD_DEFAULT, name);
    Dl_info info;
    const Elf64_Sym *symbol = NULL;
    /* In a fixed-position program that address may be a stub, which jumps through our own slot. */
    bool is_definition = first && dladdr1(first, &info, (void **)&symbol, RTLD_DL_SYMENT) &&
                         symbol && symbol->st_shndx != SHN_UNDEF;
    return is_definition ? first : dlsym(runtime, name);
}

static bool start(char why_not[DC_REASON_SIZE])
{
    void *runtime = dc_loaded_open("libamdhip64");
    if (!runtime || !(hip.current_device = dlsym(runtime, "hipGetDevice")) ||
        !(hip.stream_device = dlsym(runtime, "hipGetStreamDeviceId")) ||
        !(hip.is_capturing = dlsym(runtime, "hipStreamIsCapturing"))) {
        snprintf(why_not, DC_REASON_SIZE, "the HIP runtime is older than ROCm 5");
        return false;
    }
    for (size_t i = 0; i < HOOK_COUNT; i++)
        if (!*hooks[i].original)
            *hooks[i].original = find_original(runtime, hooks[i].name);
    if (!dc_imports_redirect(hooks, HOOK_COUNT)) {
        snprintf(why_not, DC_REASON_SIZE,
                 "the system forbids changing the program's table of HIP calls");
        return false;
    }
    watching = true;
    return true;
}

static void stop(void)
{
    watching = false;
}

static bool watch(dc_watch how_much, char why_not[DC_REASON_SIZE])
{
    static bool started;
    if (started)
        stop();
    started = how_much != DC_WATCH_NOTHING && start(why_not);
    return started || how_much == DC_WATCH_NOTHING;
}

const dc_witness_calls dc_hip_witness = {.watch = watch, .current = current};
