#include "src/inprocess/virtual/real_runtime.h"

#include <dlfcn.h>
#include <stdatomic.h>

#include "src/inprocess/runtime/loaded.h"
#include "src/inprocess/runtime/virtual.h"

static atomic_bool reached;

bool devcheck_virtual_reached(void)
{
    return reached && devcheck_virtual_enabled();
}

void *dc_real_runtime_call(const char *name, void *_Atomic *known)
{
    void *call = *known;
    if (call)
        return call;
    call = dlsym(RTLD_NEXT, name);
    if (!call) { /* a Python extension keeps its runtime out of the global scope */
        void *runtime = dc_loaded_open("libcudart");
        call = runtime ? dlsym(runtime, name) : NULL;
    }
    if (call)
        reached = true;
    *known = call;
    return call;
}

int dc_real_runtime_major(void)
{
    int version = 0;
    REAL(cudaRuntimeGetVersion, &version);
    return version / 1000;
}
