/* The stand-in libamdhip64: kernels, and the hidden calls by which hipcc's code registers them.
 * Those take further arguments, which say nothing that matters here. */
#include "src/sim/hip/runtime.h"
#include "src/sim/model/configuration.h"

#define THREADS_PER_COMPUTE_UNIT 2048

static char target[64] = "gfx90a";
static sim_module all_kernels;

const char *sim_hip_target(void)
{
    return target;
}

/* The first bundle decides. The loader runs the constructors that call this one at a time. */
sim_module *__hipRegisterFatBinary(const void *wrapper)
{
    static bool has_target;
    if (!has_target)
        has_target = sim_image_hip_target(wrapper, target, sizeof target);
    return &all_kernels;
}

/* Its kernels stay, since destructors that run later may still launch them. */
void __hipUnregisterFatBinary(sim_module *module)
{
    (void)module;
}

void __hipRegisterFunction(sim_module *module, const void *stub, char *code, const char *name)
{
    (void)module, (void)code;
    sim_kernel_register(&all_kernels, stub, name);
}

void __hipRegisterVar(sim_module *module, void *shadow, char *host_name, char *name, int is_extern,
                      size_t size)
{
    (void)module, (void)host_name, (void)name, (void)is_extern;
    sim_variable_register(shadow, size);
}

/* The host's code reaches a __managed__ variable through this pointer. */
void __hipRegisterManagedVar(sim_module *module, void **pointer, void *initial_value)
{
    (void)module;
    *pointer = initial_value;
}

int __hipPushCallConfiguration(sim_extent grid, sim_extent block, size_t shared, void *stream)
{
    return sim_configuration_push(grid, block, shared, stream);
}

int __hipPopCallConfiguration(sim_extent *grid, sim_extent *block, size_t *shared, void **stream)
{
    return sim_configuration_pop(grid, block, shared, stream);
}

const char *hipKernelNameRefByPtr(const void *stub, void *stream)
{
    (void)stream;
    const char *name = sim_kernel_of(stub)->name;
    return *name ? name : NULL;
}

typedef struct {
    int binary_version, cache_mode;
    size_t constant_bytes, local_bytes;
    int dynamic_shared_max, threads_max, registers, shared_carveout, ptx_version;
    size_t shared_bytes;
} function_attributes;

/* Every kernel is small enough for the largest block. */
int hipFuncGetAttributes(function_attributes *attributes, const void *stub)
{
    static const function_attributes all = {
        .dynamic_shared_max = 64 << 10, .threads_max = 1024, .registers = 32};
    TRY(stub ? DONE(*attributes = all) : SIM_INVALID_VALUE);
}

int hipFuncSetAttribute(const void *stub, int attribute, int value)
{
    (void)attribute, (void)value;
    TRY(stub ? SIM_OK : SIM_INVALID_VALUE);
}

int hipFuncSetCacheConfig(const void *stub, int preference)
{
    TRY(stub ? DONE(preference) : SIM_INVALID_VALUE);
}

int hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *stub, int threads,
                                                 size_t shared)
{
    (void)shared;
    TRY(stub && threads > 0 ? DONE(*blocks = THREADS_PER_COMPUTE_UNIT / threads)
                            : SIM_INVALID_VALUE);
}

int hipOccupancyMaxPotentialBlockSize(int *blocks, int *threads, const void *stub, size_t shared,
                                      int threads_max)
{
    *threads = threads_max > 0 && threads_max < 1024 ? threads_max : 1024;
    return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, stub, *threads, shared);
}
