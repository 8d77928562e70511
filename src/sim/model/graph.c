#include "src/sim/model/graph.h"

#include <stdio.h>
#include <stdlib.h>

#include "src/sim/model/process.h"

int sim_graph_create(sim_graph **out)
{
    *out = sim_zeroed(sizeof **out);
    return SIM_OK;
}

static int copy_work(sim_work *work)
{
    if (work->type == SIM_WORK_KERNEL)
        return sim_kernel_copy_arguments(work->launch.kernel, &work->launch.arguments);
    if (work->type == SIM_WORK_GRAPH)
        return sim_graph_instantiate(work->graph, 0, &work->graph);
    return SIM_OK;
}

static void free_work(sim_work *work)
{
    if (work->type == SIM_WORK_KERNEL)
        free(work->launch.arguments);
    if (work->type == SIM_WORK_GRAPH)
        sim_graph_destroy(work->graph);
}

int sim_graph_destroy(sim_graph *graph)
{
    if (!graph)
        return SIM_INVALID_VALUE;
    for (size_t i = 0; i < graph->count; i++) {
        free_work(&graph->nodes[i]->work);
        free(graph->nodes[i]->dependencies);
        free(graph->nodes[i]);
    }
    free(graph->nodes);
    free(graph);
    return SIM_OK;
}

/* An array doubles whenever its count is a power of two. */
static void push(sim_graph_node ***array, size_t *count, sim_graph_node *node)
{
    if ((*count & (*count - 1)) == 0)
        *array = sim_resized(*array, 2 * *count, sizeof(sim_graph_node *));
    (*array)[(*count)++] = node;
}

static bool are_in(const sim_graph *graph, sim_graph_node *const *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!nodes || !nodes[i] || nodes[i]->graph != graph)
            return false;
    return graph;
}

static sim_graph_node *new_node(sim_graph *graph, sim_work work)
{
    sim_graph_node *node = sim_zeroed(sizeof *node);
    *node = (sim_graph_node){.work = work, .graph = graph, .index = graph->count};
    push(&graph->nodes, &graph->count, node);
    return node;
}

int sim_graph_add(sim_graph *graph, sim_graph_node *const *dependencies, size_t count,
                  sim_work work, sim_graph_node **out)
{
    int status = are_in(graph, dependencies, count) ? sim_work_check(&work) : SIM_INVALID_VALUE;
    if (status || (status = copy_work(&work)))
        return status;
    sim_graph_node *node = new_node(graph, work);
    for (size_t i = 0; i < count; i++)
        push(&node->dependencies, &node->dependency_count, dependencies[i]);
    *out = node;
    return SIM_OK;
}

int sim_graph_append(sim_graph *graph, sim_work work)
{
    sim_graph_node *last = graph->count ? graph->nodes[graph->count - 1] : NULL;
    return sim_graph_add(graph, &last, last ? 1 : 0, work, &last);
}

int sim_graph_connect(sim_graph *graph, sim_graph_node *const *from, sim_graph_node *const *to,
                      size_t count)
{
    if (!are_in(graph, from, count) || !are_in(graph, to, count))
        return SIM_INVALID_VALUE;
    for (size_t i = 0; i < count; i++)
        push(&to[i]->dependencies, &to[i]->dependency_count, from[i]);
    return SIM_OK;
}

int sim_graph_set_work(sim_graph_node *node, sim_work work)
{
    int status = node && node->work.type == work.type ? sim_work_check(&work) : SIM_INVALID_VALUE;
    if (status || (status = copy_work(&work)))
        return status;
    free_work(&node->work);
    node->work = work;
    return SIM_OK;
}

int sim_graph_nodes(const sim_graph *graph, sim_graph_node **nodes, size_t *count)
{
    if (!graph || !count)
        return SIM_INVALID_VALUE;
    for (size_t i = 0; nodes && i < *count; i++)
        nodes[i] = i < graph->count ? graph->nodes[i] : NULL;
    if (!nodes || *count > graph->count)
        *count = graph->count;
    return SIM_OK;
}

int sim_graph_edges(const sim_graph *graph, sim_graph_node **from, sim_graph_node **to,
                    size_t *count)
{
    if (!graph || !count || !from != !to)
        return SIM_INVALID_VALUE;
    size_t found = 0;
    for (size_t i = 0; i < graph->count; i++) {
        sim_graph_node *node = graph->nodes[i];
        for (size_t d = 0; d < node->dependency_count && (!from || found < *count); d++, found++) {
            if (from) {
                from[found] = node->dependencies[d];
                to[found] = node;
            }
        }
    }
    *count = found;
    return SIM_OK;
}

static bool is_ready(const sim_graph_node *node, sim_graph_node *const *copies)
{
    for (size_t i = 0; i < node->dependency_count; i++)
        if (!copies[node->dependencies[i]->index])
            return false;
    return !copies[node->index];
}

/* Copies each node whose dependencies have been. One pass does it when nodes were added in order.
 */
static int copy_ready_nodes(const sim_graph *graph, sim_graph *into, sim_graph_node **copies)
{
    size_t before = into->count;
    for (size_t i = 0; i < graph->count; i++) {
        const sim_graph_node *node = graph->nodes[i];
        if (!is_ready(node, copies))
            continue;
        sim_work work = node->work;
        int status = copy_work(&work);
        if (status)
            return status;
        copies[i] = new_node(into, work);
        for (size_t d = 0; d < node->dependency_count; d++)
            push(&copies[i]->dependencies, &copies[i]->dependency_count,
                 copies[node->dependencies[d]->index]);
    }
    return into->count > before ? SIM_OK : SIM_INVALID_VALUE;
}

int sim_graph_instantiate(const sim_graph *graph, unsigned long long flags, sim_graph **out)
{
    if (!graph)
        return SIM_INVALID_VALUE;
    sim_graph *executable;
    sim_graph_node **copies = sim_zeroed(graph->count * sizeof(sim_graph_node *));
    int status = sim_graph_create(&executable);
    while (!status && executable->count < graph->count)
        status = copy_ready_nodes(graph, executable, copies);
    free(copies);
    executable->flags = flags;
    if (status)
        sim_graph_destroy(executable);
    else
        *out = executable;
    return status;
}

int sim_graph_update(sim_graph *executable, const sim_graph *graph)
{
    sim_graph *fresh;
    int status =
        executable ? sim_graph_instantiate(graph, executable->flags, &fresh) : SIM_INVALID_VALUE;
    if (status)
        return status;
    sim_graph old = *executable;
    *executable = *fresh;
    *fresh = old;
    for (size_t i = 0; i < executable->count; i++)
        executable->nodes[i]->graph = executable;
    return sim_graph_destroy(fresh);
}

void sim_graph_run(const sim_graph *executable)
{
    for (size_t i = 0; i < executable->count; i++)
        sim_work_run(&executable->nodes[i]->work);
}

int sim_graph_print(const sim_graph *graph, const char *path)
{
    static const char *const types[] = {"KERNEL", "MEMCPY", "MEMSET", "HOST", "GRAPH", "EMPTY"};
    FILE *file = graph && path ? fopen(path, "we") : NULL;
    if (!file)
        return SIM_INVALID_VALUE;
    fputs("digraph dot {\n", file);
    for (size_t i = 0; i < graph->count; i++) {
        const sim_graph_node *node = graph->nodes[i];
        fprintf(file, "%zu [label=\"%s %s\"];\n", i, types[node->work.type],
                node->work.type == SIM_WORK_KERNEL ? node->work.launch.kernel->name : "");
        for (size_t d = 0; d < node->dependency_count; d++)
            fprintf(file, "%zu -> %zu;\n", node->dependencies[d]->index, i);
    }
    fputs("}\n", file);
    return fclose(file) ? SIM_UNKNOWN : SIM_OK;
}
