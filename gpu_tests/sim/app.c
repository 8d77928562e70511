/* A Kokkos application for tests of whole jobs on a simulated node: the player makes Kokkos's calls
 * to the tool, and this adds the GPU work between them. */
#include <dlfcn.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "gpu_tests/sim/app_device.h"
#include "ref/setting.h"
#include "src/conform/player/expand.h"
#include "src/inprocess/runtime/gpus.h"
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

static dc_program build;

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

/* Kokkos waits for the device between the two callbacks of a global fence. */
static void wait_in_global_fences(const dc_tool_call *call, const char *label, dc_slot *slot)
{
    dc_player_deliver(call, label, slot);
    bool is_global = call->part == DC_PART_REQUIRED_FENCE || call->part == DC_PART_TOOL_FENCE;
    if (is_global && call->callback == DC_ON_begin_fence)
        MUST(GPU(DeviceSynchronize)());
}

static void start_tool(void)
{
    static dc_expansion expansion;
    dc_expand_program(&build, "./program", false, &expansion);
    expansion.list.labels_are_kept = true;
    dc_player_load(&expansion.list, wait_in_global_fences);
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
    dc_player_bind(library);
    dc_player_play(DC_PART_START, 1);
}

static void play(dc_step step, dc_step_kind kind)
{
    step.kind = kind;
    dc_tool_call calls[DC_CALLS_OF_STEP_MAX];
    size_t count = dc_program_raises(&build, &step) ? dc_expand_step(&step, 0, calls) : 0;
    for (size_t i = 0; i < count; i++)
        dc_player_call(&calls[i], 0);
}

static uint32_t devid(dc_devid_kind kind, int ordinal, uint32_t instance)
{
    dc_devid id = {GPU_TYPE, (uint32_t)(options.claim >= 0 ? options.claim : ordinal), instance};
    uint32_t word;
    if (!dc_devid_encode(build.release.series->dialect, kind, id, &word))
        errx(2, "no id holds device %u and instance %u", id.device, instance);
    return word;
}

static void launch(const char *label, uint32_t word, gpu_stream stream)
{
    dc_step step = {.label = label, .call = DC_CALL_FOR, .devid = word};
    play(step, DC_STEP_BEGIN);
    MUST(gpu_launch_nothing(stream));
    play(step, DC_STEP_END);
}

static void fence(const char *label, uint32_t word, gpu_stream *stream)
{
    dc_step step = {.label = label, .call = DC_CALL_FENCE, .devid = word};
    play(step, DC_STEP_BEGIN);
    MUST(stream ? GPU(StreamSynchronize)(*stream) : GPU(DeviceSynchronize)());
    play(step, DC_STEP_END);
}

static gpu_stream work(int ordinal, uint32_t instance)
{
    gpu_stream stream;
    MUST(GPU(SetDevice)(ordinal));
    MUST(GPU(StreamCreate)(&stream));
    for (int i = 0; i < options.kernels; i++)
        launch("step", devid(DC_KIND_KERNEL, ordinal, instance), stream);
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
    dc_release release;
    if (dc_release_parse(options.release, &release))
        errx(2, "no release %s", options.release);

    int count = 0;
    MUST(GPU(GetDeviceCount)(&count));
    int ordinal =
        options.device >= 0 ? options.device : app_choose_device(release.version, argv + 1, count);
    if (options.stray >= 0)
        MUST(GPU(SetDevice)(options.stray));
    MUST(GPU(SetDevice)(ordinal));
    static dc_gpus gpus;
    dc_gpus_list(DC_GPUS_IF_LOADED, &gpus);
    printf("ordinal %d uuid %s\n", ordinal, gpus.gpus[ordinal].uuid);
    fflush(stdout);

    /* The host's backend does no GPU work, so its fences are left out. */
    build = (dc_program){release, {GPU_TYPE}, 1, .default_instance.type = GPU_TYPE};
    start_tool();
    dc_step region = {.label = options.region};
    if (options.region)
        play(region, DC_STEP_PUSH_REGION);
    work_on_all_instances(ordinal, count);
    if (options.region)
        play(region, DC_STEP_POP_REGION);
    fence("Kokkos::fence: Unnamed Global Fence", devid(DC_KIND_GLOBAL_FENCE, 0, 0), NULL);
    if (options.signal)
        raise(options.signal);
    dc_player_play(DC_PART_END, 1);
    return options.status;
}
