/* A hash table from any bytes to a pointer. For one thread. */
#ifndef DC_MEMORY_TABLE_H
#define DC_MEMORY_TABLE_H

#include "src/command/memory/pool.h"

/* Start from {0}. */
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

/* For a table that is a set: whether the key is new. */
bool dc_table_add(dc_table *table, const void *key, size_t size);

/* The table's own copy, so that equal texts are equal pointers. NULL gives NULL. */
const char *dc_table_text(dc_table *table, const char *text);

void dc_table_free(dc_table *table);

#endif
