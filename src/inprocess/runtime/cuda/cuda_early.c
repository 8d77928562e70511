#include "src/inprocess/runtime/cuda/cuda_early.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "ref/devid.h"
#include "src/inprocess/runtime/source.h"

static atomic_bool is_starting;

bool dc_cuda_is_starting(void)
{
    return is_starting;
}

/* Like the driver, it passes over a library that it cannot load. */
static int start_users_library(void)
{
    const char *path = getenv(DC_CUDA_NEXT_INJECTION);
    void *library = path && *path ? dlopen(path, RTLD_NOW) : NULL;
    int (*initialize)(void) = library ? dlsym(library, "InitializeInjection") : NULL;
    return initialize ? initialize() : 1;
}

int InitializeInjection(void)
{
    if (atomic_exchange(&is_starting, true)) /* the user's library has led back here */
        return 1;
    int result = start_users_library();
    dc_source_enter(DC_TYPE_CUDA);
    is_starting = false;
    return result;
}
