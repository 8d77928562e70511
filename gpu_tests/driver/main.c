/* gpu_tests: finds the scenarios beside itself and puts each through the checks. It links no
 * vendor's library, so it starts on any node. */
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "gpu_tests/driver/checks.h"
#include "ref/mask.h"
#include "src/base/text/escape.h"
#include "src/command/cli/command.h"
#include "src/command/run/virtual.h"
#include "src/inprocess/runtime/virtual.h"

#define OBSERVER "libobserver.so"

typedef struct {
    setup node;
    dc_rule defect;
    const char *kokkos;
    bool overhead;
} options;

enum {
    VIRTUAL_GPUS = 0x100,
    KOKKOS,
    ALLOW,
    PLANT,
    OVERHEAD
};

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    options *chosen = state->input;
    switch (key) {
    case VIRTUAL_GPUS:
        chosen->node.virtual_gpus =
            (int)dc_read_integer("--virtual-gpus", value, 1, DC_VIRTUAL_GPUS_MAX);
        return 0;
    case KOKKOS:
        chosen->kokkos = realpath(value, NULL);
        if (!chosen->kokkos || access(value, X_OK) != 0)
            dc_refuse("--kokkos takes a built scenario_kokkos, not '%s'", dc_shown(value).text);
        return 0;
    case ALLOW:
        chosen->node.leniency.allowed[dc_read_rule(value)] = true;
        return 0;
    case PLANT:
        chosen->defect = dc_read_rule(value);
        if (chosen->defect >= DC_FIRST_PLACEMENT_RULE)
            dc_refuse("--plant takes a rule about identifiers, not '%s'", value);
        return 0;
    case OVERHEAD:
        chosen->overhead = true;
        return 0;
    case ARGP_KEY_ARG:
        dc_refuse("gpu_tests takes only options, not '%s'", dc_shown(value).text);
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"virtual-gpus", VIRTUAL_GPUS, "N", 0, "Show N CUDA devices over the real ones", 0},
            {"kokkos", KOKKOS, "PROGRAM", 0, "The Kokkos scenario, if it was built elsewhere", 0},
            {"allow", ALLOW, "RULE", 0, "Pass a Kokkos that breaks this rule; may be repeated", 0},
            {"plant", PLANT, "RULE", 0, "Break this rule on purpose, to see the tests fail", 0},
            {"overhead", OVERHEAD, NULL, 0, "Only time launches with and without the checker", 0},
            {0}},
    .parser = parse_option,
    .doc = "Runs kernels on every visible GPU, and compares the ids that a Kokkos tool is given "
           "with what the GPU did.\vExample:\n  gpu_tests --virtual-gpus 4\n\n"
           "Exit status: 0 passed; 1 a check failed; 2 bad usage; 3 there is no GPU."};

static char *find_beside(const char *program, const char *from_here)
{
    char directory[PATH_MAX], path[2 * PATH_MAX];
    snprintf(directory, sizeof directory, "%s", program ? program : "");
    snprintf(path, sizeof path, "%s/%s", dirname(directory), from_here);
    return realpath(path, NULL);
}

/* The real path of a file in the installation, or NULL. Bazel's tree of links comes first, because
 * the directory behind it still holds the scenarios of earlier builds. */
static char *find_file(const char *from_here)
{
    const char *as_started = (const char *)getauxval(AT_EXECFN);
    char *real = realpath("/proc/self/exe", NULL), *sibling = find_beside(as_started, OBSERVER);
    char *found = find_beside(sibling ? as_started : real, from_here);
    free(sibling);
    free(real);
    return found;
}

static char *need_file(const char *from_here)
{
    char *path = find_file(from_here);
    if (!path)
        dc_refuse("'%s' is missing, seen from gpu_tests; copy the whole installation", from_here);
    return path;
}

/* The checks choose their own tools, options and devices. The vendors' masks stay, since they say
 * which GPUs are ours. */
static bool is_in_the_way(const char *entry, const char *name)
{
    static const char *const starts[] = {"KOKKOS_", "DEVCHECK_OUT", "DEVCHECK_REPAIR",
                                         "DEVCHECK_FORBID_", DC_VIRTUAL_VARIABLE};
    for (size_t i = 0; i < DC_COUNT(starts); i++)
        if (!strncmp(name, starts[i], strlen(starts[i])))
            return true;
    for (size_t i = 0; i < DC_MASK_COUNT; i++)
        if (!strcmp(name, dc_masks[i]))
            return false;
    return dc_process_judges_variable(entry) && strncmp(name, "CUDA_", strlen("CUDA_"));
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
        printf("\n%s: not built, for want of its compiler\n", title);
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
    char *program = find_file(file);
    child answer = query(program);
    int count = introduce(title, program, &answer);
    /* 127 is the loader's: the runtime is not installed. Any other failure is the node's. */
    if (answer.status != 0 && answer.status != 127) {
        tally(false, "the runtime describes its devices");
        tally_explain(&answer);
    } else if (count > 0 && chosen->overhead) {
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
    } else if (chosen->overhead) {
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

int main(int argc, char **argv)
{
    static options chosen = {.defect = NO_DEFECT};
    argp_err_exit_status = DC_EXIT_USAGE;
    argp_parse(&parser, argc, argv, 0, NULL, &chosen);
    chosen.node.devcheck = need_file("../../../bin/devcheck");
    chosen.node.observer = need_file(OBSERVER);
    if (!chosen.kokkos)
        chosen.kokkos = find_file("scenario_kokkos");
    forget_settings();
    if (chosen.node.virtual_gpus)
        show_virtual_gpus(chosen.node.virtual_gpus);

    int devices = test_runtime(&chosen, "CUDA", "scenario_cuda");
    if (!chosen.node.virtual_gpus)
        devices += test_runtime(&chosen, "HIP", "scenario_hip");
    if (devices > 0 && chosen.kokkos)
        test_kokkos(&chosen);
    else if (devices > 0)
        tally_not_run("real Kokkos: build with KOKKOS_ROOT set to a GPU build, or give --kokkos");
    return tally_conclude();
}
