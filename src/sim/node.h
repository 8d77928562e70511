/* The simulated node's GPUs, and which of them the masks leave. It shares no code with ref/, which
 * it helps to judge.
 *
 *   DEVCHECK_SIM_GPUS  how many, from 0 to 128; 1 by default
 *   DEVCHECK_SIM_NODE  a number that gives another node other UUIDs
 *   DEVCHECK_SIM_PCI   their addresses, with commas; by default GPU g is on bus g + 1 */
#ifndef SIM_NODE_H
#define SIM_NODE_H

#include <stdbool.h>

#define SIM_GPUS_MAX 128
#define SIM_GPU_NAME "Simulated GPU"

typedef struct {
    unsigned char uuid[16];
    char hex[33]; /* the same, as digits */
    unsigned domain, bus, slot;
} sim_gpu;

typedef struct {
    int count;
    bool named_twice;           /* CUDA refuses such a mask */
    sim_gpu gpus[SIM_GPUS_MAX]; /* by ordinal */
} sim_node;

void sim_node_for_cuda(sim_node *out);
void sim_node_for_hip(sim_node *out);

#endif
