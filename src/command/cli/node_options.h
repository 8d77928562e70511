/* The options with which `assign` and `bind` describe a node. */
#ifndef DC_NODE_OPTIONS_H
#define DC_NODE_OPTIONS_H

#include "src/command/assign/predict.h"
#include "src/command/cli/command.h"

typedef struct {
    int64_t gpus; /* DC_NONE if not given */
    const char *topology;
    dc_vendor vendor;
    bool oversubscribe;
    bool blocks; /* --cpus blocks */
    size_t cpus_count;
    dc_cpus *cpus;
} dc_node_choice;

/* --gpus, --topology, --vendor, --cpus and --oversubscribe, into a static dc_node_choice. */
extern const struct argp dc_node_options;

/* Room for one more list of CPUs; refuses if there is none. */
dc_cpus *dc_add_cpus(dc_node_choice *choice);

/* The node that the options describe, or else this machine; refuses if there is none. Call it once,
 * and after copying the environment, from which it may remove the masks. */
const dc_node *dc_open_node(const dc_node_choice *choice, const dc_environment *environment,
                            dc_policy policy, bool with_topology);

/* What bears on placement on that node, of this process's environment. Refuses if it is too much.
 */
void dc_copy_environment(const dc_node_choice *choice, dc_environment *out);

#endif
