#include "src/inprocess/runtime/memory/graphs.h"

#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "src/inprocess/runtime/memory/lock.h"

/* Enough to name the fault. More would only slow each launch of a large graph. */
#define ARGUMENTS_MAX 64

typedef struct {
    const void *graph;
    size_t count;
    dc_graph_argument arguments[ARGUMENTS_MAX];
} record;

static void *by_graph;
static atomic_size_t record_count;

static int order(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t) * (const void *const *)left,
              b = (uintptr_t) * (const void *const *)right;
    return (a > b) - (a < b);
}

static record *find(const void *graph)
{
    record **found = tfind(&graph, &by_graph, order);
    return found ? *found : NULL;
}

static record *find_or_add(const void *graph)
{
    record *found = find(graph);
    if (found)
        return found;
    if ((found = calloc(1, sizeof *found)))
        found->graph = graph;
    if (!found || !tsearch(found, &by_graph, order)) {
        free(found);
        dc_memory_give_up();
        return NULL;
    }
    record_count++;
    return found;
}

static void discard(record *dead)
{
    if (!dead)
        return;
    tdelete(dead, &by_graph, order);
    free(dead);
    record_count--;
}

static bool has(const record *in, dc_graph_argument argument)
{
    for (size_t i = 0; i < in->count; i++)
        if (in->arguments[i].address == argument.address &&
            in->arguments[i].ordinal == argument.ordinal)
            return true;
    return false;
}

void dc_graphs_note(const void *graph, dc_graph_argument argument)
{
    if (!dc_memory_lock())
        return;
    record *into = find_or_add(graph);
    if (into && into->count < ARGUMENTS_MAX && !has(into, argument))
        into->arguments[into->count++] = argument;
    dc_memory_unlock();
}

void dc_graphs_copy(const void *from, const void *to)
{
    if (record_count == 0 || !dc_memory_lock())
        return;
    discard(find(to));
    const record *original = find(from);
    record *copy = original ? find_or_add(to) : NULL;
    if (copy) {
        *copy = *original;
        copy->graph = to;
    }
    dc_memory_unlock();
}

void dc_graphs_forget(const void *graph)
{
    if (record_count == 0 || !dc_memory_lock())
        return;
    discard(find(graph));
    dc_memory_unlock();
}

void dc_graphs_forget_all(void)
{
    if (record_count == 0 || !dc_memory_lock())
        return;
    tdestroy(by_graph, free);
    by_graph = NULL;
    record_count = 0;
    dc_memory_unlock();
}

bool dc_graphs_argument(const void *graph, size_t index, dc_graph_argument *out)
{
    if (record_count == 0 || !dc_memory_lock())
        return false;
    const record *in = find(graph);
    bool exists = in && index < in->count;
    if (exists)
        *out = in->arguments[index];
    dc_memory_unlock();
    return exists;
}
