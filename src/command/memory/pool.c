#include "src/command/memory/pool.h"

#include <stdlib.h>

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

const char *dc_pool_text(dc_pool *pool, const char *text)
{
    return text ? dc_pool_copy(pool, text, strlen(text) + 1, 1) : NULL;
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
