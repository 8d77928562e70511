/* Growing arrays. Running out of memory stops the command. For one thread. */
#ifndef DC_MEMORY_LIST_H
#define DC_MEMORY_LIST_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* A growing array, and ways to lengthen and to walk one. A new item is zeroed. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type and a declared name can have none */
#define DC_LIST(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
    }
#define DC_APPEND(list)                                                                            \
    ((list).items = dc_list_grow((list).items, (list).count, sizeof *(list).items),                \
     &(list).items[(list).count++])
#define DC_EACH(item, list)                                                                        \
    for (__typeof__(&*(list).items) item = (list).items;                                           \
         item && item < (list).items + (list).count; (item)++)
#define DC_EACH_OF(item, array, count)                                                             \
    for (__typeof__(&*(array)) item = (array); item && item < (array) + (count); (item)++)
/* NOLINTEND(bugprone-macro-parentheses) */
#define DC_SORT(list, compare)                                                                     \
    ((list).count ? qsort((list).items, (list).count, sizeof *(list).items, compare) : (void)0)
void *dc_list_grow(void *items, size_t count, size_t item_size);

typedef DC_LIST(int64_t) dc_numbers;
typedef DC_LIST(const char *) dc_texts;

bool dc_numbers_have(const dc_numbers *numbers, int64_t number);
void dc_numbers_sort(dc_numbers *numbers);

/* A sum of counts that stops at the largest number. */
int64_t dc_sum(int64_t a, int64_t b);

#endif
