#include "src/inprocess/checker/placement.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "ref/devid.h"
#include "ref/setting.h"
#include "src/base/system/launched.h"
#include "src/inprocess/checker/cpus.h"
#include "src/inprocess/runtime/gpus.h"
#include "src/inprocess/runtime/virtual.h"
#include "src/inprocess/tool/arguments.h"

static dc_gpus gpus; /* too large for an application's stack */

static void record_time(dc_record_file *file)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    dc_record_count(file, "time", (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000);
}

static void record_flag(const char *word, void *file)
{
    if (dc_process_judges_flag(word))
        dc_record_text(file, NULL, word);
}

static void record_settings(dc_record_file *file)
{
    char *cpus = dc_cpus_of_process();
    dc_record_begin(file, "placement");
    record_time(file);
    dc_launch_name launch = dc_launched_as();
    if (*launch.text)
        dc_record_text(file, "launch", launch.text);
    dc_record_text(file, "cpus", cpus);
    free(cpus);
    dc_record_open(file, "variables", '[');
    for (const char *const *entry = dc_launched_process().environment; *entry; entry++)
        if (dc_process_judges_variable(*entry))
            dc_record_text(file, NULL, *entry);
    dc_record_close(file, ']');
    dc_record_open(file, "flags", '[');
    bool has_all_flags = dc_arguments_visit(record_flag, file);
    dc_record_close(file, ']');
    if (!has_all_flags)
        dc_record_flag(file, "flags_lost", true);
    dc_record_end(file);
}

/* A mask that gives every rank the same GPU also hides the idle ones from the runtime. Their device
 * files are still there, and a scheduler's cgroup closes those of other jobs. */
static int64_t count_behind_mask(void)
{
    if (gpus.type != DC_TYPE_CUDA || !getenv("CUDA_VISIBLE_DEVICES"))
        return DC_NONE;
    int64_t count = 0;
    if (gpus.is_virtual) {
        const char *text = getenv(DC_VIRTUAL_VARIABLE);
        return text && dc_setting_integer(text, 1, DC_GPUS_MAX, &count) == DC_OK ? count : DC_NONE;
    }
    glob_t files;
    if (glob("/dev/nvidia[0-9]*", GLOB_NOSORT, NULL, &files) != 0)
        return DC_NONE;
    for (size_t i = 0; i < files.gl_pathc; i++)
        count += access(files.gl_pathv[i], R_OK | W_OK) == 0;
    globfree(&files);
    return count;
}

static void record_gpu(dc_record_file *file, const dc_gpu *gpu)
{
    dc_record_open(file, NULL, '{');
    dc_record_text(file, "uuid", gpu->uuid);
    dc_record_text(file, "pci", gpu->pci);
    dc_record_text(file, "name", gpu->name);
    dc_cpu_list near, package;
    /* A virtual GPU's address may be that of some other device. */
    if (!gpus.is_virtual && dc_cpus_near("/sys", gpu->pci, &near)) {
        dc_record_text(file, "cpus", near.text);
        dc_record_text(file, "package_cpus", dc_cpus_of_package("/sys", &near, &package));
    }
    dc_record_close(file, '}');
}

/* A record apart, because the ranks of a node often write the same, which is then parsed once. */
static void record_gpus(dc_record_file *file)
{
    dc_gpus_list(DC_GPUS_IF_LOADED, &gpus);
    dc_record_begin(file, "gpus");
    dc_record_count(file, "type", gpus.type);
    dc_record_maybe(file, "on_node", count_behind_mask());
    if (!gpus.count)
        dc_record_text(file, "why_none", gpus.why_none);
    dc_record_open(file, "visible", '[');
    for (uint32_t i = 0; i < gpus.count; i++)
        record_gpu(file, &gpus.gpus[i]);
    dc_record_close(file, ']');
    dc_record_end(file);
}

void dc_placement_record_start(dc_record_file *file)
{
    record_settings(file);
    record_gpus(file);
}

void dc_placement_record_end(dc_record_file *file, bool runtime_lives)
{
    if (!runtime_lives)
        gpus.count = 0;
    if (gpus.count)
        dc_gpus_list(DC_GPUS_IF_LOADED, &gpus);
    dc_record_begin(file, "contexts");
    record_time(file);
    dc_record_open(file, "ordinals", '[');
    for (uint32_t i = 0; i < gpus.count; i++)
        if (gpus.gpus[i].has_context)
            dc_record_count(file, NULL, i);
    dc_record_close(file, ']');
    dc_record_end(file);
}
