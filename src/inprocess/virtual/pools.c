#include "src/inprocess/virtual/pools.h"

#include <pthread.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct {
    uintptr_t start, end;
    int ordinal;
} range;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *ranges;

static int order_or_overlap(const void *left, const void *right)
{
    const range *a = left, *b = right;
    return (a->start >= b->end) - (a->end <= b->start);
}

void dc_pools_remember(const void *start, size_t size, int ordinal)
{
    range *fresh = size > 0 ? malloc(sizeof *fresh) : NULL;
    if (!fresh)
        return;
    *fresh = (range){(uintptr_t)start, (uintptr_t)start + size, ordinal};
    pthread_mutex_lock(&lock);
    for (range **found; (found = tfind(fresh, &ranges, order_or_overlap));) {
        range *stale = *found;
        tdelete(stale, &ranges, order_or_overlap);
        free(stale);
    }
    if (!tsearch(fresh, &ranges, order_or_overlap))
        free(fresh);
    pthread_mutex_unlock(&lock); /* NOLINT(clang-analyzer-unix.Malloc): the tree holds it */
}

int dc_pools_owner(const void *pointer)
{
    range key = {(uintptr_t)pointer, (uintptr_t)pointer + 1, -1};
    pthread_mutex_lock(&lock);
    range **found = tfind(&key, &ranges, order_or_overlap);
    int ordinal = found ? (*found)->ordinal : -1;
    pthread_mutex_unlock(&lock);
    return ordinal;
}
