#include "src/sim/model/memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "src/sim/model/process.h"

/* Small blocks are cut from slabs, in powers of two, and kept for their owner's next allocation.
 * A large one is a mapping of its own. */
#define SMALLEST_BLOCK ((size_t)512)
#define SIZE_CLASSES 12
#define LARGEST_BLOCK (SMALLEST_BLOCK << (SIZE_CLASSES - 1))
#define SLAB (4 * LARGEST_BLOCK)

typedef struct block {
    sim_allocation allocation; /* first, since the tree holds either */
    struct block *next;
} block;

typedef struct {
    block *spare[SIZE_CLASSES];
    char *slab;
    size_t slab_left, used;
} heap;

static heap heaps[SIM_GPUS_MAX + 1]; /* the last is for memory that every device reaches */
static void *live;                   /* a tree by address */
static uint64_t last_id;

static int compare_ranges(const void *left, const void *right)
{
    const sim_allocation *a = left, *b = right;
    if ((uintptr_t)a->start < (uintptr_t)b->start)
        return (uintptr_t)b->start - (uintptr_t)a->start >= a->size ? -1 : 0;
    return (uintptr_t)a->start - (uintptr_t)b->start >= b->size;
}

static block *overlapping(const void *start, size_t size)
{
    block **found =
        tfind(&(sim_allocation){.start = (char *)start, .size = size}, &live, compare_ranges);
    return found ? *found : NULL;
}

static heap *heap_of(const sim_allocation *allocation)
{
    return &heaps[allocation->kind <= SIM_MEMORY_POOLED ? allocation->ordinal : SIM_GPUS_MAX];
}

static int class_of(size_t size)
{
    int size_class = 0;
    while (SMALLEST_BLOCK << size_class < size)
        size_class++;
    return size_class;
}

static char *map(size_t size)
{
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

static char *cut(heap *from, size_t size)
{
    if (from->slab_left < size) {
        from->slab = map(SLAB);
        from->slab_left = from->slab ? SLAB : 0;
    }
    if (!from->slab)
        return NULL;
    from->slab_left -= size;
    return from->slab + from->slab_left;
}

static block *block_at(char *start)
{
    block *made = start ? sim_zeroed(sizeof *made) : NULL;
    if (made)
        made->allocation.start = start;
    return made;
}

static block *take(heap *from, size_t size)
{
    if (size > LARGEST_BLOCK)
        return block_at(map(size));
    int size_class = class_of(size);
    block *taken = from->spare[size_class];
    if (!taken)
        return block_at(cut(from, SMALLEST_BLOCK << size_class));
    from->spare[size_class] = taken->next;
    memset(taken->allocation.start, 0, size);
    return taken;
}

static void enter(block *into, sim_allocation allocation)
{
    allocation.start = into->allocation.start;
    allocation.id = ++last_id;
    into->allocation = allocation;
    if (!tsearch(into, &live, compare_ranges))
        sim_stop("the host is out of memory");
    heap_of(&allocation)->used += allocation.size;
}

static void release(block *old)
{
    const sim_allocation *allocation = &old->allocation;
    heap *to = heap_of(allocation);
    tdelete(old, &live, compare_ranges);
    to->used -= allocation->size;
    if (allocation->kind == SIM_MEMORY_REGISTERED) {
        free(old);
    } else if (allocation->size > LARGEST_BLOCK) {
        munmap(allocation->start, allocation->size);
        free(old);
    } else {
        old->next = to->spare[class_of(allocation->size)];
        to->spare[class_of(allocation->size)] = old;
    }
}

int sim_memory_allocate(sim_context *context, sim_memory_kind kind, size_t size, void **out)
{
    if (!out)
        return SIM_INVALID_VALUE;
    *out = NULL;
    if (size == 0)
        return SIM_OK;
    if (kind == SIM_MEMORY_DEVICE)
        context = sim_context_misplace(context, "wrong-memory");
    sim_allocation wanted = {.size = size,
                             .kind = kind,
                             .ordinal = context->ordinal,
                             .context = kind == SIM_MEMORY_POOLED ? NULL : context};
    heap *from = heap_of(&wanted);
    size_t capacity = SIM_GPU_BYTES * (from == &heaps[SIM_GPUS_MAX] ? 16 : 1);
    sim_lock();
    block *taken = size <= capacity - from->used ? take(from, size) : NULL;
    if (taken) {
        enter(taken, wanted);
        *out = taken->allocation.start;
    }
    sim_unlock();
    return taken ? SIM_OK : SIM_OUT_OF_MEMORY;
}

static bool release_at(void *start, sim_memory_kind first_kind, sim_memory_kind last_kind)
{
    sim_lock();
    block *found = overlapping(start, 1);
    bool matches = found && found->allocation.start == start &&
                   found->allocation.kind >= first_kind && found->allocation.kind <= last_kind;
    if (matches)
        release(found);
    sim_unlock();
    return matches;
}

int sim_memory_free(void *pointer)
{
    bool done = !pointer || release_at(pointer, SIM_MEMORY_DEVICE, SIM_MEMORY_MANAGED);
    return done ? SIM_OK : SIM_INVALID_VALUE;
}

int sim_memory_free_pinned(void *pointer)
{
    bool done = !pointer || release_at(pointer, SIM_MEMORY_PINNED, SIM_MEMORY_PINNED);
    return done ? SIM_OK : SIM_INVALID_VALUE;
}

static struct {
    const sim_context *context;
    block *first;
} to_free;

static void collect_to_free(const void *node, VISIT visit, int depth)
{
    (void)depth;
    block *found = *(block *const *)node;
    if ((visit == postorder || visit == leaf) && found->allocation.context == to_free.context) {
        found->next = to_free.first;
        to_free.first = found;
    }
}

void sim_memory_free_all(const sim_context *context)
{
    sim_lock();
    to_free.context = context;
    twalk(live, collect_to_free);
    while (to_free.first) {
        block *old = to_free.first;
        to_free.first = old->next;
        release(old);
    }
    sim_unlock();
}

int sim_memory_allocate_on(const sim_stream *stream, size_t size, void **out)
{
    return stream ? sim_memory_allocate(stream->context, SIM_MEMORY_POOLED, size, out)
                  : SIM_INVALID_HANDLE;
}

int sim_memory_free_on(const sim_stream *stream, void *pointer)
{
    if (!stream)
        return SIM_INVALID_HANDLE;
    return stream->capture ? SIM_OK : sim_memory_free(pointer);
}

int sim_memory_register(sim_context *context, void *start, size_t size)
{
    if (!start || size == 0)
        return SIM_INVALID_VALUE;
    sim_lock();
    bool is_new = !overlapping(start, size);
    if (is_new)
        enter(block_at(start), (sim_allocation){.size = size,
                                                .kind = SIM_MEMORY_REGISTERED,
                                                .ordinal = context->ordinal,
                                                .context = context});
    sim_unlock();
    return is_new ? SIM_OK : SIM_ALREADY_REGISTERED;
}

int sim_memory_unregister(void *start)
{
    return release_at(start, SIM_MEMORY_REGISTERED, SIM_MEMORY_REGISTERED) ? SIM_OK
                                                                           : SIM_NOT_REGISTERED;
}

bool sim_memory_find(const void *pointer, sim_allocation *out)
{
    sim_lock();
    const block *found = overlapping(pointer, 1);
    if (found)
        *out = found->allocation;
    sim_unlock();
    return found;
}

bool sim_memory_is_on_host(const sim_allocation *allocation)
{
    return allocation->kind >= SIM_MEMORY_PINNED;
}

size_t sim_memory_left(int ordinal)
{
    sim_lock();
    size_t left = SIM_GPU_BYTES - heaps[ordinal].used;
    sim_unlock();
    return left;
}

void sim_memory_clear(const sim_allocation *allocation, char *start, size_t size)
{
    size_t page = (size_t)getpagesize();
    size_t head = -(uintptr_t)start % page;
    if (size > LARGEST_BLOCK && allocation->kind != SIM_MEMORY_REGISTERED) {
        size_t whole = (size - head) / page * page;
        if (madvise(start + head, whole, MADV_DONTNEED) == 0) {
            memset(start, 0, head);
            start += head + whole;
            size -= head + whole;
        }
    }
    memset(start, 0, size);
}
