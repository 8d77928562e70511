/* Wrappers around the HIP runtime's calls, written into the program's import slots. The tracing
 * interfaces differ in each of ROCm 5, 6 and 7, and the newest cannot attach to a runtime that has
 * started, as it has by the time Kokkos loads a tool. */
#include <dlfcn.h>

#include "ref/devid.h"
#include "src/inprocess/runtime/hip/hip.h"
#include "src/inprocess/runtime/hip/hip_calls.def"
#include "src/inprocess/runtime/loaded.h"
#include "src/inprocess/runtime/memory/graphs.h"
#include "src/inprocess/runtime/memory/memory.h"
#include "src/inprocess/runtime/source.h"

#define WRAPPED_CALLS(X) STABLE_CALLS(X) OTHER_CALLS(X)

#define INDEX(name, ...) CALL_##name,
enum {
    WRAPPED_CALLS(INDEX) CALL_COUNT
};

static struct {
    dc_hip calls;
    void *originals[CALL_COUNT];
} copies[DC_HIP_COPIES];
static atomic_size_t copy_count;
static atomic_bool imports_peer_access;

/* How hipLaunchConfig_t begins. It came with ROCm 7, and the headers may be older. */
typedef struct {
    dim3 grid, block;
    size_t shared;
    hipStream_t stream;
} launch_config;

static void share_pools(const hipMemAccessDesc *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (list[i].flags)
            dc_memory_share_pools((uint32_t)list[i].location.id);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these are parameter and argument lists. */
#define DECLARE_AGAIN(name, parameters, ...)                                                       \
    typedef hipError_t name##_type parameters;                                                     \
    name##_type name;
STABLE_CALLS(DECLARE_AGAIN)

#define WRAP_FOR(copy, name, parameters, arguments, before, after)                                 \
    static hipError_t name##_##copy parameters                                                     \
    {                                                                                              \
        __attribute__((unused)) const dc_hip *hip = &copies[copy].calls;                           \
        hipError_t(*original) parameters = copies[copy].originals[CALL_##name];                    \
        before;                                                                                    \
        hipError_t error = original arguments;                                                     \
        if (error == hipSuccess)                                                                   \
            after;                                                                                 \
        return error;                                                                              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define WRAP(...) WRAP_FOR(0, __VA_ARGS__) WRAP_FOR(1, __VA_ARGS__) WRAP_FOR(2, __VA_ARGS__)
WRAPPED_CALLS(WRAP)

#define NAME(name, ...) #name,
#define WRAPPERS(name, ...) {(void *)name##_0, (void *)name##_1, (void *)name##_2},
static const char *const names[] = {WRAPPED_CALLS(NAME)};
static void *const wrappers[][DC_HIP_COPIES] = {WRAPPED_CALLS(WRAPPERS)};

static bool bind(void *library, dc_hip *out)
{
    if (!library)
        return false;
    out->can_access_peer = dlsym(library, "hipDeviceCanAccessPeer");
    out->kernel_name = dlsym(library, "hipKernelNameRefByPtr");
    return (out->current_device = dlsym(library, "hipGetDevice")) &&
           (out->stream_device = dlsym(library, "hipGetStreamDeviceId")) &&
           (out->is_capturing = dlsym(library, "hipStreamIsCapturing"));
}

/* The handle is never closed, so that what a wrapper leads to stays loaded. */
static void *library_of(void *function)
{
    Dl_info info;
    return dladdr(function, &info) ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

/* The target is the runtime's own, or a preloaded tool's, which stays in front of it. */
static bool find_copy(void *target, void *importer, size_t *copy)
{
    dc_hip found = {0};
    if (!bind(library_of(target), &found) && !bind(importer, &found) &&
        !bind(dc_loaded_open("libamdhip64"), &found))
        return false;
    for (*copy = 0; *copy < copy_count && *copy < DC_HIP_COPIES; ++*copy)
        if (copies[*copy].calls.stream_device == found.stream_device)
            return true;
    if (*copy >= DC_HIP_COPIES)
        return false;
    copies[*copy].calls = found;
    copy_count++;
    return true;
}

static void *replace(size_t index, void *target, void *importer)
{
    for (size_t copy = 0; copy < DC_HIP_COPIES; copy++)
        if (target == wrappers[index][copy])
            return NULL;
    if (!target) {
        void *runtime = dc_loaded_open("libamdhip64");
        target = runtime ? dlsym(runtime, names[index]) : NULL;
    }
    if (!target) /* the call would fail without us too */
        return NULL;
    size_t copy = 0;
    if (!find_copy(target, importer, &copy) ||
        (copies[copy].originals[index] && copies[copy].originals[index] != target)) {
        dc_source_count_missed(DC_TYPE_HIP);
        return NULL;
    }
    if (!copies[copy].originals[index])
        copies[copy].originals[index] = target;
    if (index == CALL_hipDeviceEnablePeerAccess)
        imports_peer_access = true;
    return wrappers[index][copy];
}

dc_imports dc_hip_imports = {.names = names, .count = CALL_COUNT, .replace = replace};

const dc_hip *dc_hip_first_copy(void)
{
    return copy_count > 0 ? &copies[0].calls : NULL;
}

bool dc_hip_imports_peer_access(void)
{
    return imports_peer_access;
}
