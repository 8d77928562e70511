/* A kernel NAME runs as the program's exported `void NAME_on_host(void **arguments)`, once and at
 * once; without that it does nothing. To be captured into a graph it also needs
 * `const size_t NAME_argument_sizes[]`, ending in 0. Thread-safe. */
#ifndef SIM_KERNEL_H
#define SIM_KERNEL_H

#include <stddef.h>

typedef struct {
    void (*run)(void **arguments);
    const size_t *argument_sizes;
} sim_kernel;

sim_kernel sim_kernel_named(const char *name);

/* What nvcc's and hipcc's start-up code tells a runtime: the name behind a host stub. */
void sim_kernel_register(const void *stub, const char *name);
sim_kernel sim_kernel_of(const void *stub);

#endif
