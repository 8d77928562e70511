/* Memory for a job's many small parts. Running out stops the command, since a finding lost must not
 * read as a pass. For one thread. */
#ifndef DC_JOB_MEMORY_H
#define DC_JOB_MEMORY_H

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
dc_job_storage dc_pool_storage(dc_pool *pool);
void dc_pool_free(dc_pool *pool);

/* A hash table from any bytes to a pointer. Start from {0}. */
typedef struct {
    struct dc_table_entry **slots;
    size_t count, capacity;
    dc_pool pool;
} dc_table;

typedef struct dc_table_entry {
    void *value; /* NULL until the caller sets it */
    uint32_t hash, size;
    char key[]; /* a copy, aligned for a pointer and followed by a NUL */
} dc_table_entry;

/* The entry, which is added if it is new. It stays in place until the table is freed. */
dc_table_entry *dc_table_at(dc_table *table, const void *key, size_t size);
void dc_table_free(dc_table *table);

uint32_t dc_table_hash(const void *key, size_t size);

#endif
