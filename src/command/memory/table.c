#include "src/command/memory/table.h"

#include <stdlib.h>

#include "src/base/text/hash.h"

static uint32_t hash_of(const void *key, size_t size)
{
    return (uint32_t)(dc_hash_words(0, key, size) >> 32);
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
    uint32_t hash = hash_of(key, size);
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

bool dc_table_add(dc_table *table, const void *key, size_t size)
{
    size_t known = table->count;
    dc_table_at(table, key, size);
    return table->count > known;
}

const char *dc_table_text(dc_table *table, const char *text)
{
    return text ? dc_table_at(table, text, strlen(text))->key : NULL;
}

void dc_table_free(dc_table *table)
{
    free(table->slots);
    dc_pool_free(&table->pool);
    *table = (dc_table){0};
}
