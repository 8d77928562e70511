#include "src/inprocess/checker/describe.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "src/base/system/ctest.h"
#include "src/base/system/launched.h"
#include "src/inprocess/checker/cpus.h"
#include "src/inprocess/checker/store.h"
#include "src/inprocess/runtime/loaded.h"
#include "src/inprocess/runtime/virtual.h"
#include "src/inprocess/tool/arguments.h"

/* Zeroed memory for what is too large for an application's stack. Without it, `records` fails. */
static void *borrow(dc_records *scratch, size_t size, dc_records *records)
{
    dc_record_reserve(scratch, size);
    records->failed |= scratch->failed;
    return scratch->bytes;
}

/* What the simulated node's stand-in for a runtime exports; NULL for a real one. */
static void *simulated_symbol(const dc_runtime *runtime, const char *name)
{
    void *library = runtime->libraries[0] ? dc_loaded_open(runtime->libraries[0]) : NULL;
    void *symbol = library ? dlsym(library, name) : NULL;
    dlerror();
    return symbol;
}

static bool is_simulated(const dc_runtime *runtime)
{
    return simulated_symbol(runtime, "devcheck_sim_loaded") != NULL;
}

const dc_runtime *dc_describe_first_witness(dc_witness_state *state)
{
    *state = (dc_witness_state){.why_not = "the program has loaded no GPU runtime"};
    for (const dc_runtime *runtime = dc_runtimes; runtime < dc_runtimes + dc_runtime_count;
         runtime++) {
        dc_witness_state own = dc_witnesses_state(runtime);
        if (own.watching != DC_WATCH_NOTHING || (own.is_loaded && !state->is_loaded))
            *state = own;
        if (own.watching != DC_WATCH_NOTHING)
            return runtime;
    }
    return NULL;
}

static void record_witness_in_short(dc_records *records, bool is_forked)
{
    dc_witness_state state = {.why_not = "a forked child has no GPU"};
    const dc_runtime *watched = is_forked ? NULL : dc_describe_first_witness(&state);
    dc_record_text(records, "witness", watched ? watched->witness : "none");
    if (!watched)
        dc_record_text(records, "why_no_witness", state.why_not);
    dc_record_flag(records, "virtual", !is_forked && dc_virtual_in_effect());
    bool simulated = false;
    for (size_t i = 0; i < dc_runtime_count && !is_forked; i++)
        simulated |= is_simulated(&dc_runtimes[i]);
    dc_record_flag(records, "simulated", simulated);
}

static void record_forbidden(dc_records *records, const dc_check_options *options)
{
    static const char key[] = "forbid_default_instance";
    if (options->forbidden_region)
        dc_record_text(records, key, options->forbidden_region);
    else if (options->forbidden_pattern_count > 0)
        dc_record_text(records, key, options->forbidden_patterns[0]);
    else
        dc_record_flag(records, key, options->forbid_default_instance);
    dc_store_regions(records, "forbidden_regions", options, NULL);
}

static void record_program(dc_records *records)
{
    char path[PATH_MAX] = "";
    ssize_t length = readlink("/proc/self/exe", path, sizeof path - 1);
    const char *test = getenv("DEVCHECK_TEST");
    dc_record_text(records, "program", length > 0 ? path : NULL);
    dc_record_word(records, "test", test && *test ? test : getenv("TEST_TARGET"));
}

static void record_machine(dc_records *records)
{
    char id[64] = "";
    int file = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        if (read(file, id, sizeof id - 1) > 0)
            id[strcspn(id, "\n")] = '\0';
        close(file);
    }
    dc_record_word(records, "machine", id);
}

void dc_describe_process(dc_records *records, const dc_checked_process *process)
{
    struct utsname system = {0};
    uname(&system);
    dc_record_begin(records, "process");
    dc_record_count(records, "format", 1);
    dc_record_word(records, "job", process->job);
    dc_record_text(records, "host", system.nodename);
    dc_record_count(records, "pid", (uint64_t)getpid());
    if (process->interface_version)
        dc_record_count(records, "interface", process->interface_version);
    record_witness_in_short(records, process->forked);
    dc_record_flag(records, "repair", process->repair);
    record_forbidden(records, process->options);
    dc_record_flag(records, "forked", process->forked);
    record_program(records);
    record_machine(records);
    dc_record_text(records, "trace", process->trace);
    dc_record_end(records);
}

static void record_flag(const char *word, void *records)
{
    if (dc_process_flag_affects_placement(word))
        dc_record_text(records, NULL, word);
}

void dc_describe_placement(dc_records *records)
{
    char *cpus = dc_cpus_of_process();
    dc_launch_name launch = dc_launched_as(), starter = dc_launched_starter();
    dc_record_begin(records, "placement");
    dc_record_count(records, "time", dc_record_now());
    if (*launch.text)
        dc_record_text(records, "launch", launch.text);
    if (*starter.text)
        dc_record_text(records, "starter", starter.text);
    dc_launch_name task = dc_launched_task();
    if (*task.text)
        dc_record_text(records, "task", task.text);
    dc_record_text(records, "cpus", cpus);
    free(cpus);
    dc_record_maybe(records, "threads", dc_cpus_count_threads());
    dc_record_open(records, "variables", '[');
    for (const char *const *entry = dc_launched_process().environment; *entry; entry++)
        if (dc_process_affects_placement(*entry))
            dc_record_text(records, NULL, *entry);
    dc_record_close(records, ']');
    dc_record_open(records, "flags", '[');
    bool has_all_flags = dc_arguments_visit(record_flag, records);
    dc_record_close(records, ']');
    if (!has_all_flags)
        dc_record_flag(records, "flags_lost", true);
    dc_record_end(records);
}

void dc_describe_ctest(dc_records *records)
{
    dc_records scratch = {0};
    dc_ctest_launch *test = borrow(&scratch, sizeof *test, records);
    if (test && dc_ctest_find(test)) {
        dc_record_begin(records, "ctest");
        dc_record_text(records, "program", test->program);
        dc_record_text(records, "directory", test->directory);
        dc_record_text(records, "config", test->config);
        dc_record_maybe(records, "pid", test->pid);
        dc_record_text(records, "working_directory", test->working_directory);
        dc_record_open(records, "command", '[');
        for (size_t at = 0; at < test->command_size; at += strlen(test->command + at) + 1)
            dc_record_text(records, NULL, test->command + at);
        dc_record_close(records, ']');
        dc_record_open(records, "variables", '[');
        for (size_t i = 0; i < test->variable_count; i++)
            dc_record_count(records, NULL, test->variables[i]);
        dc_record_close(records, ']');
        dc_record_end(records);
    }
    dc_record_free(&scratch);
}

void dc_describe_witness(dc_records *records, const dc_runtime *runtime)
{
    static const char *const amounts[] = {[DC_WATCH_NOTHING] = "off",
                                          [DC_WATCH_PLACEMENT] = "placement",
                                          [DC_WATCH_SAMPLES] = "sample",
                                          [DC_WATCH_ALL] = "all"};
    dc_witness_state state = dc_witnesses_state(runtime);
    dc_record_begin(records, "witness");
    dc_record_count(records, "type", runtime->type);
    dc_record_text(records, "name", runtime->witness);
    dc_record_text(records, "watching", amounts[state.watching]);
    dc_record_word(records, "why_not", state.why_not);
    dc_record_flag(records, "virtual", state.is_virtual);
    dc_record_flag(records, "simulated", is_simulated(runtime));
    dc_record_count(records, "missed", state.missed);
    dc_record_count(records, "unread", state.unread);
    dc_record_end(records);
}

/* The address of a virtual or simulated GPU may be that of some other device of this machine. */
static void record_near_cpus(dc_records *records, const dc_gpus *gpus, const dc_gpu *gpu)
{
    bool (*simulated_near)(const char *pci, char *list, size_t size) =
        simulated_symbol(gpus->runtime, "devcheck_sim_near_cpus");
    dc_cpu_list near, package;
    if (simulated_near) {
        if (simulated_near(gpu->pci, near.text, sizeof near.text))
            dc_record_text(records, "cpus", near.text);
    } else if (!gpus->is_virtual && dc_cpus_near("/sys", gpu->pci, &near)) {
        dc_record_text(records, "cpus", near.text);
        dc_record_text(records, "package_cpus", dc_cpus_of_package("/sys", &near, &package));
    }
}

static void record_gpus(dc_records *records, const dc_gpus *gpus)
{
    dc_record_begin(records, "gpus");
    dc_record_count(records, "type", gpus->type);
    dc_record_maybe(records, "on_node", gpus->on_node);
    if (!gpus->count)
        dc_record_text(records, "why_none", gpus->why_none);
    dc_record_open(records, "visible", '[');
    for (const dc_gpu *gpu = gpus->gpus; gpu < gpus->gpus + gpus->count; gpu++) {
        dc_record_open(records, NULL, '{');
        dc_record_text(records, "uuid", gpu->uuid);
        dc_record_text(records, "pci", gpu->pci);
        dc_record_text(records, "name", gpu->name);
        if (gpu->is_partition)
            dc_record_flag(records, "partition", true);
        if (gpu->has_mps)
            dc_record_flag(records, "mps", true);
        record_near_cpus(records, gpus, gpu);
        dc_record_close(records, '}');
    }
    dc_record_close(records, ']');
    dc_record_end(records);
}

void dc_describe_gpus(dc_records *records, const dc_runtime *runtime)
{
    dc_records scratch = {0};
    dc_gpus *gpus = borrow(&scratch, sizeof *gpus, records);
    if (!gpus)
        return;
    if (runtime)
        dc_gpus_of(runtime, DC_GPUS_IF_LOADED, gpus);
    else
        dc_gpus_list(DC_GPUS_IF_LOADED, gpus);
    record_gpus(records, gpus);
    dc_record_free(&scratch);
}

void dc_describe_contexts(dc_records *records, const dc_runtime *runtime, bool runtime_lives)
{
    dc_records scratch = {0};
    dc_gpus *gpus = runtime && runtime_lives ? borrow(&scratch, sizeof *gpus, records) : NULL;
    if (gpus)
        dc_gpus_of(runtime, DC_GPUS_IF_LOADED, gpus);
    dc_record_begin(records, "contexts");
    dc_record_count(records, "time", dc_record_now());
    dc_record_count(records, "type", runtime ? runtime->type : 0);
    dc_record_open(records, "ordinals", '[');
    for (uint32_t i = 0; gpus && i < gpus->count; i++)
        if (gpus->gpus[i].has_context)
            dc_record_count(records, NULL, i);
    dc_record_close(records, ']');
    dc_record_end(records);
    dc_record_free(&scratch);
}
