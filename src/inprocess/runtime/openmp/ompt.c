#include "src/inprocess/runtime/openmp/ompt.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ref/devid.h"
#include "src/inprocess/runtime/layered.h"
#include "src/inprocess/runtime/loaded.h"
#include "src/inprocess/runtime/source.h"

/* From omp-tools.h. */
enum {
    CALLBACK_TARGET = 8,
    CALLBACK_TARGET_EMI = 33,
    SET_SOMETIMES = 3,
    SCOPE_BEGIN = 1,
    KIND_TARGET = 1,
    KIND_TARGET_NOWAIT = 9
};

typedef void target_callback(int kind, int endpoint, int device, void *task, uint64_t id,
                             const void *code);
typedef void target_emi_callback(int kind, int endpoint, int device, void *task, void *target_task,
                                 void *target, const void *code);

static dc_ompt_tool *users_tool;
static target_callback *_Atomic users_target;
static target_emi_callback *_Atomic users_target_emi;

static dc_ompt_lookup *runtimes_lookup;
static int (*set_callback)(int event, dc_ompt_function *callback);
static atomic_bool has_started, has_callbacks, is_watching;

/* OMPT names no queue. A region with nowait runs later, and on any thread. */
static void note(int kind, int endpoint, int device)
{
    dc_layered_set_working(endpoint == SCOPE_BEGIN);
    if (endpoint == SCOPE_BEGIN || !is_watching ||
        (kind != KIND_TARGET && kind != KIND_TARGET_NOWAIT))
        return;
    if (device < 0)
        dc_source_count_missed(DC_TYPE_OPENMPTARGET);
    else
        dc_source_report(&(dc_work){.kind = DC_WORK_LAUNCH,
                                    .type = DC_TYPE_OPENMPTARGET,
                                    .ordinal = (uint32_t)device,
                                    .unmatched = kind == KIND_TARGET_NOWAIT});
}

static void on_target(int kind, int endpoint, int device, void *task, uint64_t id, const void *code)
{
    note(kind, endpoint, device);
    target_callback *next = users_target;
    if (next)
        next(kind, endpoint, device, task, id, code);
}

static void on_target_emi(int kind, int endpoint, int device, void *task, void *target_task,
                          void *target, const void *code)
{
    note(kind, endpoint, device);
    target_emi_callback *next = users_target_emi;
    if (next)
        next(kind, endpoint, device, task, target_task, target, code);
}

/* The runtime calls only one of the two forms, and the newer if both are set. So the newer is set
 * only while the user's tool has it. */
static int set_target_callbacks(void)
{
    int older = set_callback(CALLBACK_TARGET, (dc_ompt_function *)on_target);
    set_callback(CALLBACK_TARGET_EMI, users_target_emi ? (dc_ompt_function *)on_target_emi : NULL);
    return older;
}

static int set_users_callback(int event, dc_ompt_function *callback)
{
    if (event == CALLBACK_TARGET)
        users_target = (target_callback *)callback;
    else if (event == CALLBACK_TARGET_EMI)
        users_target_emi = (target_emi_callback *)callback;
    else
        return set_callback(event, callback);
    return set_target_callbacks();
}

static dc_ompt_function *look_up_for_user(const char *name)
{
    return strcmp(name, "ompt_set_callback") ? runtimes_lookup(name)
                                             : (dc_ompt_function *)set_users_callback;
}

static int initialize(dc_ompt_lookup *lookup, int host_device, uint64_t *data)
{
    (void)data;
    runtimes_lookup = lookup;
    set_callback = (int (*)(int, dc_ompt_function *))lookup("ompt_set_callback");
    if (!set_callback)
        return 0;
    /* A tool that declines must get no callback, and only turning all of them off ensures that. */
    if (users_tool && !users_tool->initialize(look_up_for_user, host_device, &users_tool->data)) {
        users_tool = NULL;
        for (int event = 1; event < 64; event++)
            set_users_callback(event, NULL);
    }
    has_callbacks = set_target_callbacks() >= SET_SOMETIMES;
    return 1;
}

static void finalize(uint64_t *data)
{
    (void)data;
    if (users_tool && users_tool->finalize)
        users_tool->finalize(&users_tool->data);
}

static dc_ompt_tool *start_users_tool(unsigned version, const char *runtime)
{
    const char *rest = getenv("OMP_TOOL_LIBRARIES");
    dc_ompt_tool *tool = NULL;
    for (size_t length; rest && *rest && !tool; rest += length + (rest[length] == ':')) {
        char path[PATH_MAX];
        length = strcspn(rest, ":");
        snprintf(path, sizeof path, "%.*s", (int)length, rest);
        void *library = length ? dlopen(path, RTLD_LAZY) : NULL;
        __typeof__(dc_ompt_start) *start = library ? dlsym(library, "ompt_start_tool") : NULL;
        tool = start ? start(version, runtime) : NULL;
    }
    return tool;
}

dc_ompt_tool *dc_ompt_start(unsigned version, const char *runtime)
{
    static dc_ompt_tool tool = {initialize, finalize, 0};
    /* A program that does not offload keeps OMPT off, or to its own tool. This library is in the
     * list too, and so is asked a second time. */
    if (!dc_runtime_is_loaded(dc_runtime_of_type(DC_TYPE_OPENMPTARGET)) ||
        atomic_exchange(&has_started, true))
        return NULL;
    users_tool = start_users_tool(version, runtime);
    return &tool;
}

static int (*get_default_device)(void);

static bool watch(dc_watch how_much, char why_not[DC_REASON_SIZE])
{
    is_watching = false;
    if (!has_started && dc_layered_lacks_variables(DC_TYPE_OPENMPTARGET, why_not))
        return false;
    if (!has_started)
        return dc_source_refuse(why_not, "OpenMP did not start the checker as its tool: it has "
                                         "another in the program or preloaded, or OMP_TOOL is off");
    if (!has_callbacks)
        return dc_source_refuse(why_not, "this OpenMP runtime raises no target callbacks; LLVM's "
                                         "does from release 19");
    get_default_device = dlsym(RTLD_DEFAULT, "omp_get_default_device");
    is_watching = how_much != DC_WATCH_NOTHING;
    return true;
}

static bool current(uint32_t *ordinal)
{
    int device = get_default_device ? get_default_device() : -1;
    if (device >= 0)
        *ordinal = (uint32_t)device;
    return device >= 0;
}

const dc_witness_calls dc_ompt_witness = {.watch = watch, .current = current};
