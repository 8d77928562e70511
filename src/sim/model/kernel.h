/* Modules, with their kernels and variables. Thread-safe.
 *
 * A kernel does nothing, unless the program exports `void NAME_on_host(void **arguments)`, which
 * then runs once for each launch. Where there is no image to read its parameters from, the program
 * may export `const size_t NAME_argument_sizes[]`, ending in 0. */
#ifndef SIM_KERNEL_H
#define SIM_KERNEL_H

#include "src/sim/model/context.h"
#include "src/sim/model/image.h"

#define SIM_DEFAULT_ARCHITECTURE 90

typedef struct sim_kernel sim_kernel;

typedef struct {
    sim_image image;
    char *unpacked;      /* the image's code, if that was compressed */
    sim_kernel *kernels; /* those that were asked for by name */
} sim_module;

struct sim_kernel {
    const char *name;
    sim_module *module;
    sim_kernel *next;
    atomic_int dynamic_shared_max; /* 0 until the program sets it */

    /* Looked up at the first use, since a program registers thousands that it never launches. */
    atomic_bool is_resolved;
    bool has_parameters, is_architecture_query;
    sim_parameters parameters;
    void (*on_host)(void **arguments);
};

typedef struct sim_variable_copy sim_variable_copy;

typedef struct {
    size_t size;
    sim_variable_copy *copies; /* one in each context that has used it */
} sim_variable;

/* A module that the program loads itself keeps a copy of its code. */
int sim_module_load(sim_image image, sim_module **out);
int sim_module_kernel(sim_module *module, const char *name, sim_kernel **out);
int sim_module_unload(sim_module *module);

/* What nvcc's and hipcc's start-up code tells a runtime: what is behind an address on the host. */
void sim_kernel_register(sim_module *module, const void *stub, const char *name);
void sim_variable_register(const void *shadow, size_t size);

/* The result is a stub for the same kernel. One that was not registered is a kernel with no name.
 */
sim_kernel *sim_kernel_handle(const void *stub);
sim_kernel *sim_kernel_of(const void *stub);
sim_variable *sim_variable_of(const void *shadow);

int sim_kernel_parameter(sim_kernel *kernel, size_t index, size_t *offset, size_t *size);
int sim_kernel_architecture(const sim_kernel *kernel);
void sim_kernel_run(sim_kernel *kernel, void **arguments);

/* Replaces them with a copy in one block of the heap, or with NULL if their sizes are unknown. */
int sim_kernel_copy_arguments(sim_kernel *kernel, void ***arguments);

/* The address of `size` bytes at `offset` of the context's copy. */
int sim_variable_locate(sim_variable *variable, sim_context *context, size_t offset, size_t size,
                        void **out);

#endif
