/* Graphs. An executable graph is a copy with its nodes in an order that they can run in. As with
 * the vendors, one thread at a time may change a graph. */
#ifndef SIM_GRAPH_H
#define SIM_GRAPH_H

#include "src/sim/model/work.h"

typedef struct sim_graph_node {
    sim_work work; /* with its own copy of a kernel's arguments, or of a child graph */
    sim_graph *graph;
    size_t index;
    struct sim_graph_node **dependencies;
    size_t dependency_count;
} sim_graph_node;

struct sim_graph {
    sim_graph_node **nodes;
    size_t count;
    unsigned long long flags; /* that it was instantiated with */
};

int sim_graph_create(sim_graph **out);
int sim_graph_destroy(sim_graph *graph);

int sim_graph_add(sim_graph *graph, sim_graph_node *const *dependencies, size_t count,
                  sim_work work, sim_graph_node **out);
/* After the last node. */
int sim_graph_append(sim_graph *graph, sim_work work);
int sim_graph_connect(sim_graph *graph, sim_graph_node *const *from, sim_graph_node *const *to,
                      size_t count);
int sim_graph_set_work(sim_graph_node *node, sim_work work);

/* With NULL for `nodes`, these only count. Otherwise `count` says how many there is room for. */
int sim_graph_nodes(const sim_graph *graph, sim_graph_node **nodes, size_t *count);
int sim_graph_edges(const sim_graph *graph, sim_graph_node **from, sim_graph_node **to,
                    size_t *count);

/* Refuses a cycle. */
int sim_graph_instantiate(const sim_graph *graph, unsigned long long flags, sim_graph **out);
int sim_graph_update(sim_graph *executable, const sim_graph *graph);
void sim_graph_run(const sim_graph *executable);

/* In Graphviz's language. */
int sim_graph_print(const sim_graph *graph, const char *path);

#endif
