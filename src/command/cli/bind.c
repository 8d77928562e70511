#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "src/base/text/escape.h"
#include "src/command/bind/bind.h"
#include "src/command/cli/node_options.h"
#include "src/command/run/subprocess.h"

enum {
    POLICY = 0x100,
    KEEP_VISIBLE,
    VERBOSE = 'v'
};

typedef struct {
    dc_bind_request request;
    dc_node_choice node;
    char **command;
} options;

static error_t parse(int key, char *value, struct argp_state *state)
{
    options *chosen = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &chosen->node;
    } else if (key == POLICY) {
        chosen->request.chooser.policy =
            (dc_policy)dc_read_choice("--policy", value, dc_policy_names, DC_POLICY_KOKKOS);
    } else if (key == VERBOSE) {
        chosen->request.verbose = true;
    } else if (key == KEEP_VISIBLE) {
        chosen->request.keep_visible = true;
    } else if (key == ARGP_KEY_ARG) {
        chosen->command = &state->argv[state->next - 1];
        state->next = state->argc;
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"policy", POLICY, "NAME", 0,
             "guard (the default): local rank modulo the GPU count; nearest: by the rank's CPUs",
             0},
            {"keep-visible", KEEP_VISIBLE, NULL, 0,
             "Leave every GPU visible, with the chosen one at the local rank's place: for programs "
             "that choose by local rank themselves, and for GPU-aware MPI",
             0},
            {"verbose", VERBOSE, NULL, 0, "Say which mask each rank gets, and why", 0},
            {0}},
    .parser = parse,
    .args_doc = "-- COMMAND...",
    .doc = "In each rank: pick one of the GPUs that the masks leave, set one mask, and become "
           "COMMAND.\v"
           "Examples:\n"
           "  mpirun -n 4 devcheck bind -- ./app\n"
           "  srun -n 8 -c 7 devcheck bind --policy nearest -- ./app",
    .children = (const struct argp_child[]){{.argp = &dc_node_options}, {0}}};

static dc_cpus cpus_of(const options *chosen, const dc_ranks *ranks)
{
    const dc_node_choice *node = &chosen->node;
    uint32_t rank = ranks->source ? (uint32_t)ranks->local_rank : 0;
    if (node->blocks && (int64_t)rank >= ranks->local_size)
        dc_refuse("--cpus blocks needs a launcher that says how many ranks the node has");
    if (node->blocks)
        return dc_node_block(chosen->request.chooser.node, rank, (uint32_t)ranks->local_size);
    if (node->cpus_count > 1 && rank >= node->cpus_count)
        dc_refuse("--cpus has %zu lists, and none for local rank %u", node->cpus_count, rank);
    return node->cpus_count ? node->cpus[rank % node->cpus_count] : dc_cpus_of_thread(0);
}

/* Taking rank 0 for want of a better answer would put a whole node's ranks on one GPU. */
static void check_is_alone(const dc_process *process, const dc_ranks *ranks)
{
    for (size_t i = 0; i < DC_LAUNCHER_LIMIT; i++) {
        const char *unread = dc_process_find(process, dc_launchers[i].local_rank);
        if (unread)
            dc_refuse("a local rank is a whole number from 0, not %s", dc_shown(unread).text);
    }
    if (ranks->world_size > 1 || ranks->world_rank > 0)
        dc_refuse("the launcher gives a world rank but no local rank, such as %s",
                  ranks->launcher->local_rank);
}

dc_exit dc_command_bind(int argc, char **argv)
{
    static options chosen;
    static dc_environment environment;
    dc_chooser *chooser = &chosen.request.chooser;
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &chosen);
    if (!chosen.command)
        dc_refuse("bind needs a command, as in `devcheck bind -- ./app`");

    dc_copy_environment(&chosen.node, &environment);
    const dc_process process = {.environment = (const char *const *)environment.entries,
                                .arguments = (const char *const *)chosen.command + 1};
    dc_ranks ranks = dc_launcher_ranks(&process);
    if (!ranks.source)
        check_is_alone(&process, &ranks);
    chooser->release = dc_release_newest();
    chooser->node = dc_open_node(&chosen.node, &environment, chooser->policy,
                                 chooser->policy == DC_POLICY_NEAREST);
    chooser->oversubscribe = chosen.node.oversubscribe;
    chosen.request.process = &process;
    chosen.request.cpus = cpus_of(&chosen, &ranks);
    dc_exit status = dc_bind(&chosen.request);
    if (status != DC_EXIT_CLEAN)
        return status;
    execvp(chosen.command[0], chosen.command);
    dc_subprocess_say_not_started(chosen.command[0], errno);
    return DC_EXIT_USAGE;
}
