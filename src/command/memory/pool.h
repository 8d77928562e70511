/* Memory for the command. Running out stops it, since a finding lost must not read as a pass. For
 * one thread. */
#ifndef DC_MEMORY_POOL_H
#define DC_MEMORY_POOL_H

#include "ref/job/job.h"

void *dc_memory_or_stop(void *allocated);

/* Room that is all freed at once. Start from {0}. */
typedef struct {
    struct dc_pool_block *blocks;
    char *next;
    size_t left;
} dc_pool;

/* Zeroed, and never NULL. */
void *dc_pool_take(dc_pool *pool, size_t count, size_t size);
void *dc_pool_copy(dc_pool *pool, const void *items, size_t count, size_t size);

/* A copy. NULL gives NULL. */
const char *dc_pool_text(dc_pool *pool, const char *text);

dc_job_storage dc_pool_storage(dc_pool *pool);
void dc_pool_free(dc_pool *pool);

#endif
