/* The live allocations of every runtime, by address. Thread-safe. */
#ifndef DC_ALLOCATIONS_H
#define DC_ALLOCATIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "ref/event.h"

#define DC_EVERY_DEVICE UINT32_MAX

typedef struct {
    uint64_t base, size;
    uint32_t type, ordinal; /* the ordinal is below DC_GPUS_MAX */
    dc_memory memory;
    bool is_pooled;
} dc_memory_block;

/* Forgets whatever overlaps it, which must have been freed since. */
void dc_allocations_add(const dc_memory_block *allocation);

/* False if none begins there. */
bool dc_allocations_remove(uint64_t base, dc_memory_block *out);

/* For a device that was reset, or a runtime that has not been watched for a while. */
void dc_allocations_forget(uint32_t type, uint32_t ordinal);

bool dc_allocations_find(uint64_t address, dc_memory_block *out);

/* These take no lock: whether another device has device memory, whether several have, and a number
 * that grows with each new allocation. */
bool dc_allocations_lie_elsewhere(uint32_t ordinal);
bool dc_allocations_lie_apart(void);
uint64_t dc_allocations_added(void);

#endif
