/* The simulated node's GPUs, and which of them the masks leave. It shares no code with ref/, which
 * it helps to judge. docs/simulated-node.md has the variables that shape it. */
#ifndef SIM_NODE_H
#define SIM_NODE_H

#include <stdbool.h>
#include <stddef.h>

#define SIM_GPUS_MAX 128
#define SIM_GPU_NAME "Simulated GPU"
#define SIM_GPU_BYTES ((size_t)64 << 30)

typedef struct {
    int index; /* before the masks */
    unsigned char uuid[16];
    char hex[33]; /* the same, as digits */
    unsigned domain, bus, slot;
} sim_gpu;

typedef struct {
    int count;
    bool named_twice;           /* CUDA refuses such a mask */
    sim_gpu gpus[SIM_GPUS_MAX]; /* by ordinal */
} sim_node;

/* The node as this library's vendor sees it. One of the next three fills it, once. */
extern sim_node sim_visible;

void sim_node_unmasked(sim_node *out);
void sim_node_for_cuda(sim_node *out);
void sim_node_for_hip(sim_node *out);

/* The ordinal of the GPU at an address such as 0000:01:00.0, or -1. */
int sim_node_find_pci(const sim_node *node, const char *address);

/* Every stand-in exports these two. The first marks a library as a stand-in. The second gives the
 * CPUs beside a GPU as a list such as "0-3,8", and is false where all are equally near. */
extern const int devcheck_sim_loaded;
bool devcheck_sim_near_cpus(const char *address, char *list, size_t size);

#endif
