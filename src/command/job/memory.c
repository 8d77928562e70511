#include "src/command/job/memory.h"

#include <stdlib.h>

#include "src/base/text/hash.h"
#include "src/base/text/terminal.h"

#define FIRST_BLOCK_SIZE ((size_t)512)
#define BLOCK_SIZE ((size_t)64 << 10)

struct dc_pool_block {
    struct dc_pool_block *next;
    char room[];
};

void *dc_memory_or_stop(void *allocated)
{
    if (!allocated) {
        dc_say("out of memory");
        exit(DC_EXIT_UNCHECKED);
    }
    return allocated;
}

static char *add_block(dc_pool *pool, size_t size)
{
    struct dc_pool_block *block = dc_memory_or_stop(calloc(1, sizeof *block + size));
    block->next = pool->blocks;
    pool->blocks = block;
    return block->room;
}

void *dc_pool_take(dc_pool *pool, size_t count, size_t size)
{
    size_t bytes = (count * size + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
    if (bytes > BLOCK_SIZE / 8)
        return add_block(pool, bytes);
    if (!pool->next || bytes > pool->left) {
        /* Most pools are those of small tables. */
        pool->left = pool->next || bytes > FIRST_BLOCK_SIZE ? BLOCK_SIZE : FIRST_BLOCK_SIZE;
        pool->next = add_block(pool, pool->left);
    }
    pool->next += bytes;
    pool->left -= bytes;
    return pool->next - bytes;
}

void *dc_pool_copy(dc_pool *pool, const void *items, size_t count, size_t size)
{
    void *copy = dc_pool_take(pool, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

static void *take_from(void *pool, size_t count, size_t size)
{
    return dc_pool_take(pool, count, size);
}

dc_job_storage dc_pool_storage(dc_pool *pool)
{
    return (dc_job_storage){take_from, pool};
}

void dc_pool_free(dc_pool *pool)
{
    while (pool->blocks) {
        struct dc_pool_block *next = pool->blocks->next;
        free(pool->blocks);
        pool->blocks = next;
    }
    *pool = (dc_pool){0};
}

static dc_table_entry **slot_of(const dc_table *table, uint32_t hash, const void *key, size_t size)
{
    for (size_t at = hash;; at++) {
        dc_table_entry **slot = &table->slots[at & (table->capacity - 1)];
        if (!*slot ||
            ((*slot)->hash == hash && (*slot)->size == size && !memcmp((*slot)->key, key, size)))
            return slot;
    }
}

static void grow(dc_table *table)
{
    dc_table_entry **old = table->slots;
    size_t old_capacity = table->capacity;
    table->capacity = old_capacity ? 2 * old_capacity : 16;
    table->slots = dc_memory_or_stop(calloc(table->capacity, sizeof(dc_table_entry *)));
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i])
            *slot_of(table, old[i]->hash, old[i]->key, old[i]->size) = old[i];
    free(old);
}

dc_table_entry *dc_table_at(dc_table *table, const void *key, size_t size)
{
    if (2 * table->count >= table->capacity)
        grow(table);
    uint32_t hash = dc_table_hash(key, size);
    dc_table_entry **slot = slot_of(table, hash, key, size);
    if (!*slot) {
        *slot = dc_pool_take(&table->pool, 1, sizeof **slot + size + 1);
        (*slot)->hash = hash;
        (*slot)->size = (uint32_t)size;
        memcpy((*slot)->key, key, size);
        table->count++;
    }
    return *slot;
}

void dc_table_free(dc_table *table)
{
    free(table->slots);
    dc_pool_free(&table->pool);
    *table = (dc_table){0};
}

/* Eight bytes at a time, since whole lines are hashed. */
uint32_t dc_table_hash(const void *key, size_t size)
{
    const char *bytes = key;
    uint64_t hash = dc_hash_bytes(DC_HASH_START, bytes + size / 8 * 8, size % 8), word;
    for (size_t at = 0; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 32;
    }
    return (uint32_t)(hash * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}
