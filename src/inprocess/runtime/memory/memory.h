/* What a witness does about memory, whatever its vendor: it reports allocations and frees, and the
 * arguments of a kernel that point into another device's memory. Thread-safe. */
#ifndef DC_MEMORY_H
#define DC_MEMORY_H

#include "src/inprocess/runtime/memory/allocations.h"
#include "src/inprocess/runtime/memory/layouts.h"

/* `where` gives the type, the device and any stream. */
void dc_memory_allocated(const dc_work *where, uint64_t base, uint64_t size, dc_memory memory,
                         bool is_pooled);

/* Call it before the memory is freed: another thread may be given the address at once. */
void dc_memory_freeing(uint64_t base, uint64_t stream);

/* Takes a DC_WORK_PEER_ON or _OFF. Access that cannot be reported now is, before the first argument
 * that needs it. */
void dc_memory_peer_changed(const dc_work *change, bool may_report);

/* The device was given access to some pool. Which one is not known, so all count as its own. */
void dc_memory_share_pools(uint32_t ordinal);

/* Kokkos copies a large functor to constant or global memory just before it launches the kernel.
 * `source` need not be readable. Only for devices with dc_allocations_lie_elsewhere(). */
void dc_memory_copied(uint64_t destination, const void *source, uint64_t size, bool is_from_host);

/* Whether a device reaches memory through peer access from before the witness started. */
typedef bool dc_peer_query(uint32_t ordinal, uint32_t owner, uint64_t address);

typedef struct {
    const dc_layout *layout; /* NULL if it is not known */
    void *const *values;     /* a pointer to each parameter; or else */
    void *const *extra;      /* the vendors' list of keys and values, with all in one buffer */
    const void *graph;       /* that the kernel is being added to; NULL if it runs now */
} dc_kernel_arguments;

/* Only for devices with dc_allocations_lie_elsewhere(). */
void dc_memory_read_kernel(const dc_work *launch, const dc_kernel_arguments *arguments,
                           dc_peer_query *is_peer);

void dc_memory_read_graph(const dc_work *launch, const void *graph, dc_peer_query *is_peer);

/* For a runtime that has not been watched for a while. */
void dc_memory_forget(uint32_t type);

/* A graph's kernels were changed in a way that is not followed. */
void dc_memory_graphs_changed(uint32_t type);

#endif
