/* gpu_tests: finds the scenarios and the tour beside itself, and runs and judges them. It links no
 * vendor's library, so it starts on any node. */
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "gpu_tests/driver/files.h"
#include "gpu_tests/driver/options.h"
#include "ref/mask.h"
#include "src/base/text/escape.h"
#include "src/command/cli/command.h"
#include "src/command/run/simulate.h"
#include "src/command/run/virtual.h"
#include "src/inprocess/runtime/virtual.h"

/* The checks choose their own tools, options and devices. The vendors' masks stay, since they say
 * which GPUs are ours. */
static bool is_in_the_way(const char *entry, const char *name)
{
    static const char *const starts[] = {
        "KOKKOS_",           "DEVCHECK_OUT",     "DEVCHECK_REPAIR",  "DEVCHECK_WITNESS",
        "DEVCHECK_BREAK_ON", "DEVCHECK_FORBID_", DC_VIRTUAL_VARIABLE};
    for (size_t i = 0; i < DC_COUNT(starts); i++)
        if (!strncmp(name, starts[i], strlen(starts[i])))
            return true;
    for (size_t i = 0; i < DC_MASK_COUNT; i++)
        if (!strcmp(name, dc_masks[i]))
            return false;
    return dc_process_affects_placement(entry) && strncmp(name, "CUDA_", strlen("CUDA_"));
}

static void forget_settings(void)
{
    for (char **entry = environ; *entry;) {
        char name[256];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(*entry, "="), *entry);
        bool removed = is_in_the_way(*entry, name) && getenv(name) && unsetenv(name) == 0;
        entry = removed ? environ : entry + 1;
    }
}

static void show_virtual_gpus(int count)
{
    char *library = find_file("../" DC_VIRTUAL_LIBRARY);
    if (!library)
        dc_refuse("--virtual-gpus needs a build that was made with the CUDA toolkit");
    const char *why_not = dc_virtual_prepare(dirname(library), (unsigned)count);
    if (why_not)
        dc_refuse("%s", dc_shown(why_not).text);
    free(library);
}

static void simulate(const char *text)
{
    dc_simulated_node node;
    const char *why_not = dc_simulate_parse(text, &node);
    if (why_not)
        dc_refuse("--simulate '%s': %s", dc_shown(text).text, why_not);
    char *directory = need_file("..");
    why_not = dc_simulate_prepare(directory, node);
    if (why_not)
        dc_refuse("%s", dc_shown(why_not).text);
    free(directory);
}

/* Prints the section's heading, and returns how many devices `program` sees. */
static int introduce(const char *title, const char *program, const child *query)
{
    const json_t *runtime = child_record(query, "runtime");
    int count = (int)number_at(runtime, "count");
    const char *complaint = json_string_value(json_array_get(query->errors, 0));
    if (count > 0)
        printf("\n%s%s: %d device%s%s\n", dc_styled(stdout, DC_BOLD), title, count,
               count == 1 ? "" : "s", dc_styled(stdout, DC_PLAIN));
    else if (!program)
        printf("\n%s: not built; see docs/gpu-tests.md\n", title);
    else
        printf("\n%s: no device: %s\n", title,
               dc_shown(runtime ? text_at(runtime, "error") : complaint).text);
    return count;
}

static child query(const char *program)
{
    return program ? child_run(NULL, LIST(program, "--query")) : (child){0};
}

static void play(const setup *node, scenario played)
{
    check_clean(node, played, check_streams(node, played));
}

/* Returns the number of devices. */
static int test_runtime(const options *chosen, const char *title, const char *file)
{
    char *program = chosen->scenarios ? find_in(chosen->scenarios, file) : find_file(file);
    child answer = query(program);
    int count = introduce(title, program, &answer);
    /* 127 is the loader's: the runtime is not installed. Any other failure is the node's. */
    if (answer.status != 0 && answer.status != 127) {
        tally(false, "the runtime describes its devices");
        tally_explain(&answer);
    } else if (count > 0 && chosen->task == TIME_LAUNCHES) {
        check_overhead(&chosen->node, program);
    } else if (count > 0) {
        play(&chosen->node, (scenario){program, NULL, chosen->defect});
        check_defects(&chosen->node, program, count);
        check_masks(&chosen->node, program);
    }
    child_free(&answer);
    free(program);
    return count;
}

/* SYCL, OpenMP target or OpenACC. Their scenario checks the owner of its memory itself. */
static void test_offload(const options *chosen, const char *title, const char *file)
{
    char *program = find_file(file);
    child answer = query(program);
    const json_t *runtime = child_record(&answer, "runtime");
    int count = introduce(title, program, &answer);
    if (count > 0) {
        setup node = chosen->node;
        node.unseen[DC_RULE_FOREIGN_MEMORY] = true;
        node.unseen[DC_RULE_STREAM_MISMATCH] =
            !json_is_true(json_object_get(runtime, "shows_waits"));
        check_clean(&node, (scenario){program, NULL, chosen->defect},
                    number_at(runtime, "launches"));
        check_defects(&node, program, count);
    }
    child_free(&answer);
    free(program);
}

static void play_kokkos(const setup *node, const char *program, const char *devices)
{
    printf("\n  with %s\n", devices);
    play(node, (scenario){program, devices, NO_DEFECT});
}

static void test_kokkos(const options *chosen)
{
    const setup *node = &chosen->node;
    child answer = query(chosen->kokkos);
    int count = introduce("Kokkos", chosen->kokkos, &answer);
    const json_t *kokkos = child_record(&answer, "kokkos");
    if (count == 0 || answer.status != 0) {
        tally(false, "Kokkos starts on this node's GPUs");
        tally_explain(&answer);
    } else if (chosen->task == TIME_LAUNCHES) {
        check_overhead(node, chosen->kokkos);
    } else {
        for (int ordinal = 0; ordinal < count; ordinal++) {
            char device[32];
            snprintf(device, sizeof device, "--kokkos-device-id=%d", ordinal);
            play_kokkos(node, chosen->kokkos, device);
        }
        if (count > 1 && json_is_true(json_object_get(kokkos, "many_devices")))
            play_kokkos(node, chosen->kokkos, "--every-device");
        check_kokkos_answers(node, chosen->kokkos, count);
    }
    child_free(&answer);
}

static bool has_runtime(const setup *node, const char *vendor)
{
    if (node->simulated)
        return !strncasecmp(node->simulated, vendor, strlen(vendor));
    return !node->virtual_gpus || !strcmp(vendor, "cuda");
}

static dc_exit test_scenarios(options *chosen)
{
    chosen->node.observer = need_file(OBSERVER);
    if (!chosen->kokkos)
        chosen->kokkos = find_file("scenario_kokkos");
    int devices = 0;
    if (has_runtime(&chosen->node, "cuda"))
        devices += test_runtime(chosen, "CUDA", "scenario_cuda");
    if (has_runtime(&chosen->node, "hip"))
        devices += test_runtime(chosen, "HIP", "scenario_hip");
    if (devices > 0 && chosen->kokkos)
        test_kokkos(chosen);
    else if (devices > 0)
        tally_not_run("real Kokkos: build with KOKKOS_ROOT set to a GPU build, or give --kokkos");
    if (chosen->task == TEST_SCENARIOS && !chosen->node.simulated && !chosen->node.virtual_gpus) {
        test_offload(chosen, "SYCL", "scenario_sycl");
        test_offload(chosen, "OpenMP target", "scenario_openmp");
        test_offload(chosen, "OpenACC", "scenario_openacc");
    }
    return tally_conclude();
}

static _Noreturn void fuzz(const options *chosen)
{
    const char *program = chosen->tour.program, *value = chosen->task_value;
    char now[32];
    snprintf(now, sizeof now, "%lld", (long long)time(NULL) * 1000000);
    if (chosen->task == FUZZ)
        tour_become_fuzzer(&chosen->tour,
                           LIST(program, "--fuzz", value, chosen->seed ? chosen->seed : now));
    if (chosen->task == FUZZ_WITH_ENGINE)
        tour_become_fuzzer(&chosen->tour, (const char *const *)chosen->engine);
    const char *property = chosen->task == REPLAY_SETTINGS ? "settings" : "programs";
    tour_become_fuzzer(&chosen->tour, LIST(program, "--replay", property, value));
}

int main(int argc, char **argv)
{
    static options chosen;
    chosen = options_read(argc, argv);
    chosen.node.devcheck = need_file("../../../bin/devcheck");
    forget_settings();
    if (chosen.node.virtual_gpus)
        show_virtual_gpus(chosen.node.virtual_gpus);
    if (chosen.node.simulated)
        simulate(chosen.node.simulated);

    if (chosen.task == TEST_SCENARIOS || chosen.task == TIME_LAUNCHES)
        return test_scenarios(&chosen);
    chosen.tour.program = chosen.kokkos ? chosen.kokkos : find_file("tour_kokkos");
    if (chosen.task == TOUR)
        return tour_run(&chosen.node, &chosen.tour);
    fuzz(&chosen);
}
