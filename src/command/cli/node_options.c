#include "src/command/cli/node_options.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ref/placement/filters.h"
#include "src/base/text/escape.h"

enum {
    GPUS = 0x1100,
    TOPOLOGY,
    VENDOR,
    CPUS,
    OVERSUBSCRIBE
};

dc_cpus *dc_add_cpus(dc_node_choice *choice)
{
    if (choice->cpus_count == DC_PLAYED_MAX)
        dc_refuse("--cpus takes at most %d lists", DC_PLAYED_MAX);
    choice->cpus = reallocarray(choice->cpus, ++choice->cpus_count, sizeof *choice->cpus);
    if (!choice->cpus)
        dc_refuse("there is no memory for %zu lists of CPUs", choice->cpus_count);
    return &choice->cpus[choice->cpus_count - 1];
}

static void read_cpus(char *lists, dc_node_choice *choice)
{
    choice->blocks = !strcmp(lists, "blocks");
    choice->cpus_count = 0;
    for (const char *list; !choice->blocks && (list = strsep(&lists, ":"));) {
        if (dc_cpus_parse(list, dc_add_cpus(choice)) != DC_OK)
            dc_refuse("--cpus takes lists of CPUs below %d, such as 0-7,64-71:8-15 or 0xff:0xff00, "
                      "not '%s'",
                      DC_CPUS_MAX, dc_shown(list).text);
    }
}

static error_t parse(int key, char *value, struct argp_state *state)
{
    dc_node_choice *choice = state->input;
    if (key == ARGP_KEY_INIT) {
        choice->gpus = DC_NONE;
        choice->vendor = DC_ANY_VENDOR;
    } else if (key == GPUS) {
        choice->gpus = dc_read_integer("--gpus", value, 0, DC_NODE_GPUS_MAX);
    } else if (key == TOPOLOGY) {
        choice->topology = value;
    } else if (key == VENDOR) {
        choice->vendor = (dc_vendor)dc_read_choice("--vendor", value, dc_vendor_names,
                                                   DC_COUNT(dc_vendor_names));
    } else if (key == CPUS) {
        read_cpus(value, choice);
    } else if (key == OVERSUBSCRIBE) {
        choice->oversubscribe = true;
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

const struct argp dc_node_options = {
    .options =
        (const struct argp_option[]){
            {"gpus", GPUS, "N", 0,
             "The node has N GPUs before masks; the default is to ask this machine", 0},
            {"topology", TOPOLOGY, "XML", 0, "The node as `lstopo FILE.xml` saved it", 0},
            {"vendor", VENDOR, "NAME", 0,
             "cuda, hip or level-zero; with --gpus, by default the one whose mask is set, or cuda",
             0},
            {"cpus", CPUS, "LIST:LIST...", 0,
             "The CPUs of each local rank, or `blocks` for equal runs of cores", 0},
            {"oversubscribe", OVERSUBSCRIBE, NULL, 0,
             "Let guard and nearest put several ranks on a GPU, like GPU_NOCONSTRAIN=1", 0},
            {0}},
    .parser = parse};

static void check_cpus(const dc_node_choice *choice, const dc_node *node)
{
    dc_cpus all = dc_node_block(node, 0, 1);
    for (size_t i = 0; i < choice->cpus_count && node->has_topology; i++)
        if (dc_cpus_common(&choice->cpus[i], &all) == 0)
            dc_refuse("--cpus names %s, but the node's CPUs are %s",
                      dc_shown(dc_cpus_spell(&choice->cpus[i])).text,
                      dc_shown(dc_cpus_spell(&all)).text);
}

/* Taking CUDA on a node whose scheduler set another vendor's mask would ignore that mask. */
static dc_vendor vendor_of_masks(const dc_process *process)
{
    for (size_t i = 0; i < DC_COUNT(dc_vendor_names); i++)
        if (dc_process_find(process, dc_masks[i]))
            return (dc_vendor)i;
    if (dc_process_find(process, "ONEAPI_DEVICE_SELECTOR"))
        return DC_VENDOR_LEVEL_ZERO;
    return dc_process_find(process, "HIP_VISIBLE_DEVICES") ? DC_VENDOR_HIP : DC_VENDOR_CUDA;
}

const dc_node *dc_open_node(const dc_node_choice *choice, const dc_environment *environment,
                            dc_policy policy, bool with_topology)
{
    static dc_node node;
    const dc_process process = {.environment = (const char *const *)environment->entries};
    /* This machine's driver must number its GPUs as it would for that environment. */
    const char *order = dc_process_value(dc_process_find(&process, "CUDA_DEVICE_ORDER"));
    if (order)
        setenv("CUDA_DEVICE_ORDER", order, 1);
    else
        unsetenv("CUDA_DEVICE_ORDER");
    if (choice->gpus != DC_NONE && choice->topology)
        dc_refuse("give --gpus or --topology, not both");
    if (choice->gpus != DC_NONE && (policy == DC_POLICY_NEAREST || choice->blocks))
        dc_refuse(
            "%s needs to know where the CPUs and GPUs are: give --topology XML instead of --gpus",
            choice->blocks ? "--cpus blocks" : "--policy nearest");
    if (choice->gpus != DC_NONE)
        node.summary = (dc_node_gpus){choice->vendor == DC_ANY_VENDOR ? vendor_of_masks(&process)
                                                                      : choice->vendor,
                                      (uint32_t)choice->gpus, NULL};
    else if (choice->topology ? !dc_node_from_file(choice->topology, choice->vendor,
                                                   dc_filters_flatten_tiles(&process), &node)
                              : !dc_node_from_machine(choice->vendor, with_topology, &node))
        exit(DC_EXIT_USAGE);
    check_cpus(choice, &node);
    const dc_cpus *beside = &node.gpus[0].around.beside;
    if (policy == DC_POLICY_NEAREST && dc_cpus_common(beside, beside) == 0)
        dc_say("hwloc does not say where the GPUs are, so they all count as equally near");
    return &node;
}

void dc_copy_environment(const dc_node_choice *choice, dc_environment *out)
{
    if (!dc_environment_put_all(out, environ))
        dc_refuse("more than %d variables bear on placement", DC_ENVIRONMENT_MAX);
    /* The driver lists only what a container's runtime has left. */
    if (choice->gpus == DC_NONE && !choice->topology) {
        dc_environment_unset(out, "NVIDIA_VISIBLE_DEVICES");
        dc_environment_unset(out, "AMD_VISIBLE_DEVICES");
    }
}
