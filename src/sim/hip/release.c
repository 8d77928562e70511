/* The stand-in libamdhip64: the calls that differ between ROCm 5, 6 and 7. It is compiled once for
 * each, as SIM_MAJOR. */
#include "src/sim/hip/runtime.h"
#include "src/sim/model/memory.h"

/* ROCm 6 gave hipMemoryType CUDA's numbers, and stopped refusing memory that it does not know. */
enum {
    TYPE_HOST = SIM_MAJOR < 6 ? 0 : 1,
    TYPE_DEVICE = SIM_MAJOR < 6 ? 1 : 2,
    TYPE_MANAGED = SIM_MAJOR < 6 ? TYPE_HOST : 3,
    NO_DEVICE = -2,
};

typedef struct {
    int type, device;
    const void *device_pointer, *host_pointer;
    int is_managed;
    unsigned flags;
} pointer_attributes;

static int locate(pointer_attributes *out, const void *pointer)
{
    sim_allocation in;
    if (!sim_memory_find(pointer, &in))
        return SIM_MAJOR < 6 ? SIM_INVALID_VALUE
                             : DONE(*out = (pointer_attributes){.device = NO_DEVICE});
    bool is_managed = in.kind == SIM_MEMORY_MANAGED, on_host = sim_memory_is_on_host(&in);
    *out = (pointer_attributes){.type = on_host ? TYPE_HOST : TYPE_DEVICE,
                                .device = in.ordinal,
                                .device_pointer = pointer,
                                .host_pointer = on_host || is_managed ? pointer : NULL,
                                .is_managed = is_managed};
    if (is_managed)
        out->type = TYPE_MANAGED;
    return SIM_OK;
}

int hipPointerGetAttributes(pointer_attributes *attributes, const void *pointer)
{
    TRY(locate(attributes, pointer));
}

int hipRuntimeGetVersion(int *version)
{
    return DONE(*version = SIM_MAJOR * 10000000);
}

int hipDriverGetVersion(int *version)
{
    return hipRuntimeGetVersion(version);
}
