#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "src/base/text/escape.h"
#include "src/command/bind/bind.h"
#include "src/command/bind/starter.h"
#include "src/command/cli/node_options.h"
#include "src/command/run/subprocess.h"

enum {
    POLICY = 0x100,
    VERBOSE = 'v'
};

typedef struct {
    dc_chooser chooser;
    dc_node_choice node;
    bool verbose;
    char **command;
} options;

static error_t parse(int key, char *value, struct argp_state *state)
{
    options *chosen = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &chosen->node;
    } else if (key == POLICY) {
        chosen->chooser.policy =
            (dc_policy)dc_read_choice("--policy", value, dc_policy_names, DC_POLICY_KOKKOS);
    } else if (key == VERBOSE) {
        chosen->verbose = true;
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

static void say_reasons(const dc_placement *placement, dc_why first, const char *prefix)
{
    for (size_t i = 0; i < placement->reasons.count; i++) {
        if (placement->reasons.list[i].why < first)
            continue;
        json_t *text = dc_reason_text(placement->release, &placement->reasons.list[i]);
        dc_say("local rank %d: %s%s", placement->ranks.source ? placement->ranks.local_rank : 0,
               prefix, dc_shown(json_string_value(text)).text);
        json_decref(text);
    }
}

static dc_cpus cpus_of(const options *chosen, const dc_ranks *ranks)
{
    const dc_node_choice *node = &chosen->node;
    uint32_t rank = ranks->source ? (uint32_t)ranks->local_rank : 0;
    if (node->blocks && (int64_t)rank >= ranks->local_size)
        dc_refuse("--cpus blocks needs a launcher that says how many ranks the node has");
    if (node->blocks)
        return dc_node_block(chosen->chooser.node, rank, (uint32_t)ranks->local_size);
    if (node->cpus_count > 1 && rank >= node->cpus_count)
        dc_refuse("--cpus has %zu lists, and none for local rank %u", node->cpus_count, rank);
    return node->cpus_count ? node->cpus[rank % node->cpus_count] : dc_cpus_of_thread(0);
}

/* Taking rank 0 for want of a better answer would put a whole node's ranks on one GPU. */
static void check_is_alone(const dc_process *process, const dc_ranks *ranks)
{
    for (size_t i = 0; i < DC_LAUNCHER_COUNT; i++) {
        const char *unread = dc_process_find(process, dc_launchers[i].local_rank);
        if (unread)
            dc_refuse("a local rank is a whole number from 0, not %s", dc_shown(unread).text);
    }
    if (ranks->world_size > 1 || ranks->world_rank > 0)
        dc_refuse("the launcher gives a world rank but no local rank, such as %s",
                  ranks->launcher->local_rank);
}

/* A device id or list that was meant for the whole node no longer fits. */
static void warn_if_kokkos_stops(const options *chosen)
{
    const dc_process process = {(const char *const *)environ,
                                (const char *const *)chosen->command + 1, 0};
    dc_placement placement = dc_place_observed(chosen->chooser.release, &process,
                                               chosen->chooser.node->summary.vendor, 1);
    say_reasons(&placement, DC_FIRST_STOP, "warning: with one GPU left, ");
}

dc_exit dc_command_bind(int argc, char **argv)
{
    static options chosen;
    static dc_environment environment;
    dc_chooser *chooser = &chosen.chooser;
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &chosen);
    if (!chosen.command)
        dc_refuse("bind needs a command, as in `devcheck bind -- ./app`");

    dc_copy_environment(&environment);
    const dc_process process = {.environment = (const char *const *)environment.entries};
    dc_ranks ranks = dc_launcher_ranks(&process);
    if (!ranks.source)
        check_is_alone(&process, &ranks);
    chooser->release = dc_release_newest();
    chooser->node = dc_open_node(&chosen.node, &environment, chooser->policy,
                                 chooser->policy == DC_POLICY_NEAREST);
    chooser->oversubscribe = chosen.node.oversubscribe;
    chooser->claim = dc_bind_claim;
    /* A rank with no count of its fellows was numbered by hand, and has no launcher above it. */
    chooser->masks_differ = ranks.source && ranks.local_size != DC_NONE &&
                            dc_starter_has_other_masks(ranks.source, &process);

    dc_cpus cpus = cpus_of(&chosen, &ranks);
    dc_placement placement = dc_choose(chooser, &process, &cpus);
    bool failed = placement.on.gpu == DC_NONE && placement.on.name.length == 0;
    say_reasons(&placement, chosen.verbose || failed ? 0 : DC_FIRST_MISREADING, "");
    if (failed)
        return placement.reasons.list[placement.reasons.count - 1].why == DC_WHY_UNREADABLE
                   ? DC_EXIT_USAGE
                   : DC_EXIT_FOUND;

    const char *mask = dc_masks[chooser->node->summary.vendor];
    if (!dc_bind_mask(chooser->node->summary.vendor, &placement.on))
        dc_refuse("cannot set %s: %s", mask, strerror(errno));
    if (chosen.verbose)
        dc_say("local rank %d: %s=%s", ranks.source ? ranks.local_rank : 0, mask,
               dc_shown(getenv(mask)).text);
    warn_if_kokkos_stops(&chosen);
    execvp(chosen.command[0], chosen.command);
    dc_subprocess_say_not_started(chosen.command[0], errno);
    return DC_EXIT_USAGE;
}
