#include "gpu_tests/scenario/callbacks.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/inprocess/tool/table.h"

#define RAISE(name, ...) (tool.name ? tool.name(__VA_ARGS__) : (void)0)

static dc_tool tool;
static dc_rule defect;

static void load_first_tool(void)
{
    const char *list = getenv("KOKKOS_TOOLS_LIBS");
    if (!list || !*list)
        return;
    char *path = strndup(list, strcspn(list, ";"));
    void *library = path ? dlopen(path, RTLD_NOW | RTLD_GLOBAL) : NULL;
    if (!library) {
        fprintf(stderr, "cannot load the tool: %s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    dc_tool_bind(library, &tool);
    free(path);
}

/* A defect that shipped is played under the name of a release that has it. */
static void introduce_release(uint64_t interface_version, const char *version)
{
    static dc_tool_settings settings = {.requires_global_fencing = true};
    RAISE(init_library, 0, interface_version, 0, NULL);
    RAISE(request_tool_settings, 1, &settings);
    RAISE(declare_metadata, "Kokkos Version", version);
}

void callbacks_start(dc_rule planted)
{
    defect = planted;
    load_first_tool();
    if (defect == DC_RULE_KERNEL_WITHOUT_DEVICE)
        introduce_release(20210623, "3.5.0");
    else if (defect == DC_RULE_TYPE_IN_DEVICE_FIELD)
        introduce_release(20211015, "3.6.0");
    else
        introduce_release(20240906, "4.6.1");
}

void callbacks_stop(void)
{
    if (tool.finalize_library)
        tool.finalize_library();
}

/* Literals and an unmasked sum, as in Kokkos: nothing is shared with the code that reads it. */
static uint32_t make_devid(dc_devid id, bool is_fence)
{
    if (defect == DC_RULE_DEVICE_MISMATCH && id.instance != 0)
        id.device ^= 1;
    if (defect == DC_RULE_TYPE_MISMATCH && (id.type == DC_TYPE_CUDA || id.type == DC_TYPE_HIP))
        id.type = id.type == DC_TYPE_CUDA ? DC_TYPE_HIP : DC_TYPE_CUDA;
    else if (defect == DC_RULE_TYPE_MISMATCH) /* the others may well work through those two */
        id = (dc_devid){DC_TYPE_OPENMP, 0, id.instance};
    if (defect == DC_RULE_FIELD_OVERFLOW && id.instance == 2)
        id.instance = 131072;
    if (defect == DC_RULE_KERNEL_WITHOUT_DEVICE ||
        (defect == DC_RULE_FENCE_WITHOUT_DEVICE && is_fence))
        id.device = 0;
    if (defect == DC_RULE_TYPE_IN_DEVICE_FIELD)
        return id.type * 131072 + id.instance;
    return (id.type * 128 + id.device) * 131072 + id.instance;
}

uint64_t begin_kernel(const char *label, dc_devid id)
{
    uint64_t handle = 0;
    RAISE(begin_parallel_for, label, make_devid(id, false), &handle);
    return handle;
}

void end_kernel(uint64_t handle)
{
    if (defect == DC_RULE_UNPAIRED_EVENT)
        RAISE(end_parallel_reduce, handle);
    else
        RAISE(end_parallel_for, handle);
}

uint64_t begin_fence(const char *label, dc_devid id)
{
    uint64_t handle = 0;
    RAISE(begin_fence, label, make_devid(id, true), &handle);
    return handle;
}

void end_fence(uint64_t handle)
{
    RAISE(end_fence, handle);
}
