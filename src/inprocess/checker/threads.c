#include "src/inprocess/checker/threads.h"

#include <stddef.h>
#include <sys/mman.h>

dc_checked_thread *_Atomic dc_thread_places[DC_THREAD_PLACES];

static pthread_key_t key;
static atomic_bool has_key;
static dc_checked_thread *free_threads;

dc_checked_thread *dc_threads_find(void)
{
    dc_checked_thread *thread = dc_threads_find_quickly();
    return thread || !has_key ? thread : pthread_getspecific(key);
}

dc_checked_thread *dc_threads_of(dc_fast_thread *fast_thread)
{
    return (dc_checked_thread *)(void *)((char *)fast_thread - offsetof(dc_checked_thread, fast));
}

static bool has_a_free_one(void)
{
    if (free_threads)
        return true;
    void *memory = mmap(NULL, sizeof *free_threads, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    free_threads = memory == MAP_FAILED ? NULL : memory;
    return free_threads != NULL;
}

dc_checked_thread *dc_threads_add(dc_fast *fast, void (*on_exit)(void *thread))
{
    has_key = has_key || pthread_key_create(&key, on_exit) == 0;
    if (!has_key || !has_a_free_one())
        return NULL;
    dc_checked_thread *thread = free_threads;
    memset(&thread->fast, 0, sizeof *thread - offsetof(dc_checked_thread, fast));
    if (pthread_setspecific(key, thread) != 0)
        return NULL;
    free_threads = thread->next_free;
    thread->number = (uint32_t)fast->threads_added;
    dc_fast_add_thread(fast, &thread->fast);
    if (fast->check->options.forbid_default_instance)
        thread->fast.thread.regions = thread->regions;
    thread->owner = dc_threads_self();
    if (!*dc_threads_place(thread->owner))
        *dc_threads_place(thread->owner) = thread;
    return thread;
}

void dc_threads_remove(dc_checked_thread *thread)
{
    dc_fast_remove_thread(&thread->fast);
    if (*dc_threads_place(thread->owner) == thread)
        *dc_threads_place(thread->owner) = NULL;
    thread->owner = 0;
    thread->next_free = free_threads;
    free_threads = thread;
}
