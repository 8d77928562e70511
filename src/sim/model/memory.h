/* Allocations, each with its kind and its owner. All of it is host memory, and reads as zero when
 * it is fresh. It does not come from malloc, so a stale pointer to the heap, left in a functor's
 * padding, does not look like device memory. Thread-safe. */
#ifndef SIM_MEMORY_H
#define SIM_MEMORY_H

#include <stddef.h>

#include "src/sim/model/context.h"

typedef enum {
    SIM_MEMORY_DEVICE,
    SIM_MEMORY_POOLED, /* a pool belongs to a device, and to none of its contexts */
    SIM_MEMORY_MANAGED,
    SIM_MEMORY_PINNED,
    SIM_MEMORY_REGISTERED, /* the program's own, which it pinned */
} sim_memory_kind;

typedef struct {
    char *start;
    size_t size;
    sim_memory_kind kind;
    int ordinal;
    sim_context *context;
    uint64_t id;
} sim_allocation;

/* A size of 0 gives NULL. */
int sim_memory_allocate(sim_context *context, sim_memory_kind kind, size_t size, void **out);
int sim_memory_free(void *pointer);
int sim_memory_free_pinned(void *pointer);
void sim_memory_free_all(const sim_context *context);

/* In a stream's order. A captured allocation lasts, since its graph may run at any time. */
int sim_memory_allocate_on(const sim_stream *stream, size_t size, void **out);
int sim_memory_free_on(const sim_stream *stream, void *pointer);

int sim_memory_register(sim_context *context, void *start, size_t size);
int sim_memory_unregister(void *start);

bool sim_memory_find(const void *pointer, sim_allocation *out);
bool sim_memory_is_on_host(const sim_allocation *allocation);
size_t sim_memory_left(int ordinal);

/* Whole pages of a large allocation go back to the system, so that a program can clear more device
 * memory than the host has. */
void sim_memory_clear(const sim_allocation *allocation, char *start, size_t size);

#endif
