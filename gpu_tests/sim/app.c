/* Plays a Kokkos application on a simulated node, for tests of whole jobs. It picks its device by
 * the reference's account of Kokkos, so it can test what judges a job, but not that account. */
#include <dlfcn.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "ref/assign.h"
#include "src/inprocess/runtime/gpus.h"
#include "src/inprocess/tool/table.h"
#include "src/sim/gpu.h"

static const char usage[] =
    "usage: app [OPTION...] [--kokkos-...]\n"
    "  --release=R     behave as this Kokkos release (4.6.01)\n"
    "  --device=N      use this ordinal, whatever the settings say\n"
    "  --claim=N       name this device in ids, whichever is used\n"
    "  --stray=N       also hold a context on this ordinal\n"
    "  --kernels=N     kernels on each instance (3)\n"
    "  --instances=N   instances with streams of their own, beside the default one (0)\n"
    "  --every-device  one more instance on each visible device\n"
    "  --region=NAME   work inside this region\n"
    "  --signal=N      die of this signal before finalising\n"
    "  --exit=N        end with this status\n";

static struct {
    const char *release, *region;
    int device, claim, stray, kernels, instances, signal, status;
    bool every_device;
} options = {.release = "4.6.01", .device = -1, .claim = -1, .stray = -1, .kernels = 3};

static dc_release release;
static dc_tool tool;
static dc_tool_settings settings = {.requires_global_fencing = true};

#define CALL_TOOL(name, ...) (tool.name ? tool.name(__VA_ARGS__) : (void)0)
#define MUST(call) must(call, #call)

static void must(GPU(Error_t) error, const char *call)
{
    if (error)
        errx(1, "%s: %s", call, GPU(GetErrorName)(error));
}

static bool read_text(const char *argument, const char *name, const char **out)
{
    bool matches = !strncmp(argument, name, strlen(name));
    if (matches)
        *out = argument + strlen(name);
    return matches;
}

static bool read_number(const char *argument, const char *name, int *out)
{
    const char *text;
    int64_t number;
    if (!read_text(argument, name, &text) || dc_setting_integer(text, 0, INT32_MAX, &number))
        return false;
    *out = (int)number;
    return true;
}

static void read_option(const char *argument)
{
    const char *ignored;
    if (!strcmp(argument, "--every-device"))
        options.every_device = true;
    else if (!read_text(argument, "--kokkos-", &ignored) &&
             !read_text(argument, "--release=", &options.release) &&
             !read_text(argument, "--region=", &options.region) &&
             !read_number(argument, "--device=", &options.device) &&
             !read_number(argument, "--claim=", &options.claim) &&
             !read_number(argument, "--stray=", &options.stray) &&
             !read_number(argument, "--kernels=", &options.kernels) &&
             !read_number(argument, "--instances=", &options.instances) &&
             !read_number(argument, "--signal=", &options.signal) &&
             !read_number(argument, "--exit=", &options.status))
        errx(2, "bad option %s\n%s", argument, usage);
}

static int choose_device(char **arguments, int count)
{
    if (options.device >= 0)
        return options.device;
    dc_process process = {(const char *const *)environ, (const char *const *)arguments,
                          (uint32_t)getpid()};
    int ordinal = dc_assign_kokkos(release, &process, count).ordinal;
    if (ordinal == DC_NONE)
        errx(1, "these settings leave Kokkos no device");
    return ordinal;
}

static uint32_t devid(dc_devid_kind kind, int ordinal, uint32_t instance)
{
    dc_devid id = {GPU_TYPE, (uint32_t)(options.claim >= 0 ? options.claim : ordinal), instance};
    uint32_t word;
    if (!dc_devid_encode(release.series->dialect, kind, id, &word))
        errx(2, "no id holds device %u and instance %u", id.device, instance);
    return word;
}

static void fence(const char *label, uint32_t word, gpu_stream *stream)
{
    bool raises_events = release.series->dialect >= DC_DIALECT_NO_DEVICE;
    uint64_t handle = 0;
    if (raises_events)
        CALL_TOOL(begin_fence, label, word, &handle);
    MUST(stream ? GPU(StreamSynchronize)(*stream) : GPU(DeviceSynchronize)());
    if (raises_events)
        CALL_TOOL(end_fence, handle);
}

static void fence_all(const char *label)
{
    fence(label, devid(DC_KIND_GLOBAL_FENCE, 0, 0), NULL);
}

static void fence_for_tool(uint32_t word)
{
    (void)word;
    fence_all("Kokkos::Tools::Experimental::Impl::tool_invoked_fence: Tool Requested Fence");
}

static void fence_if_tool_needs_it(void)
{
    if (tool.begin_parallel_for && settings.requires_global_fencing)
        fence_all("Kokkos::Tools::invoke_kokkosp_callback: Kokkos Profile Tool Fence");
}

static void load_tool(void)
{
    const char *list = getenv("KOKKOS_TOOLS_LIBS");
    if (!list)
        list = getenv("KOKKOS_PROFILE_LIBRARY");
    if (!list || !*list)
        return;
    char *path = strndup(list, strcspn(list, ";"));
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    free(path);
    if (!library)
        errx(1, "%s", dlerror());
    dc_tool_bind(library, &tool);
    CALL_TOOL(init_library, 0, release.series->interface_version, 0, NULL);
    CALL_TOOL(provide_tool_programming_interface, 1, (dc_tool_interface){.fence = fence_for_tool});
    CALL_TOOL(request_tool_settings, 1, &settings);
    char version[32];
    snprintf(version, sizeof version, "%u.%u.%u", release.version / 10000,
             release.version / 100 % 100, release.version % 100);
    CALL_TOOL(declare_metadata, "Default Device", dc_devid_type_name(GPU_TYPE));
    CALL_TOOL(declare_metadata, "Kokkos Version", version);
}

static gpu_stream work(int ordinal, uint32_t instance)
{
    gpu_stream stream;
    MUST(GPU(SetDevice)(ordinal));
    MUST(GPU(StreamCreate)(&stream));
    for (int i = 0; i < options.kernels; i++) {
        uint64_t handle = 0;
        fence_if_tool_needs_it();
        CALL_TOOL(begin_parallel_for, "step", devid(DC_KIND_KERNEL, ordinal, instance), &handle);
        MUST(gpu_launch_nothing(stream));
        fence_if_tool_needs_it();
        CALL_TOOL(end_parallel_for, handle);
    }
    fence("wait", devid(DC_KIND_INSTANCE_FENCE, ordinal, instance), &stream);
    return stream;
}

static void work_on_all_instances(int ordinal, int count)
{
    uint32_t instance = DC_DEFAULT_INSTANCE;
    work(ordinal, instance); /* whose stream lives as long as the process */
    for (int i = 0; i < options.instances; i++)
        MUST(GPU(StreamDestroy)(work(ordinal, ++instance)));
    for (int other = 0; options.every_device && other < count; other++)
        MUST(GPU(StreamDestroy)(work(other, ++instance)));
    MUST(GPU(SetDevice)(ordinal));
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        read_option(argv[i]);
    if (dc_release_parse(options.release, &release))
        errx(2, "no release %s", options.release);

    int count = 0;
    MUST(GPU(GetDeviceCount)(&count));
    int ordinal = choose_device(argv + 1, count);
    if (options.stray >= 0)
        MUST(GPU(SetDevice)(options.stray));
    MUST(GPU(SetDevice)(ordinal));
    static dc_gpus gpus;
    dc_gpus_list(DC_GPUS_IF_LOADED, &gpus);
    printf("ordinal %d uuid %s\n", ordinal, gpus.gpus[ordinal].uuid);
    fflush(stdout);

    load_tool();
    if (options.region)
        CALL_TOOL(push_profile_region, options.region);
    work_on_all_instances(ordinal, count);
    if (options.region)
        CALL_TOOL(pop_profile_region, );
    fence_all("Kokkos::fence: Unnamed Global Fence");
    if (options.signal)
        raise(options.signal);
    CALL_TOOL(finalize_library, );
    return options.status;
}
