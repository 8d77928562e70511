#include "src/inprocess/runtime/memory/lock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#define TIMEOUT_SECONDS 5

static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static atomic_bool gave_up;

bool dc_memory_lock(void)
{
    if (gave_up)
        return false;
    struct timespec deadline = {.tv_sec = time(NULL) + TIMEOUT_SECONDS};
    if (pthread_mutex_timedlock(&lock, &deadline) == 0)
        return true;
    gave_up = true;
    return false;
}

void dc_memory_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void dc_memory_give_up(void)
{
    gave_up = true;
}

bool dc_memory_is_known(void)
{
    return !gave_up;
}
