/* The addresses of other devices' memory that the kernels in a graph were given, kept until the
 * graph is launched. A graph is named by any handle: its own, its executable's, or that of the
 * stream which is capturing it. Thread-safe. */
#ifndef DC_GRAPHS_H
#define DC_GRAPHS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t ordinal; /* of the kernel */
    uint64_t address;
} dc_graph_argument;

void dc_graphs_note(const void *graph, dc_graph_argument argument);

/* `to` loses what it had. */
void dc_graphs_copy(const void *from, const void *to);

void dc_graphs_forget(const void *graph);
void dc_graphs_forget_all(void);

/* False past the last. It takes no lock while no graph has any. */
bool dc_graphs_argument(const void *graph, size_t index, dc_graph_argument *out);

#endif
