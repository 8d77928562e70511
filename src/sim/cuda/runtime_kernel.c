/* The stand-in libcudart: kernels, and the hidden calls by which nvcc's code registers them. Those
 * take further arguments, which say nothing that matters here. */
#include <cuda_runtime_api.h>

#include "src/sim/cuda/runtime.h"
#include "src/sim/model/configuration.h"
#include "src/sim/model/process.h"

sim_module *__cudaRegisterFatBinary(const void *wrapper)
{
    sim_module *module = sim_zeroed(sizeof *module);
    module->image = sim_image_of_cuda(wrapper);
    sim_runtime_require_architecture(module->image.architecture);
    return module;
}

void __cudaRegisterFatBinaryEnd(sim_module *module)
{
    (void)module;
}

/* Its kernels stay, since destructors that run later may still launch them. */
void __cudaUnregisterFatBinary(sim_module *module)
{
    (void)module;
}

char __cudaInitModule(sim_module *module)
{
    (void)module;
    return 1;
}

void __cudaRegisterFunction(sim_module *module, const void *stub, char *code, const char *name)
{
    (void)code;
    sim_kernel_register(module, stub, name);
}

void __cudaRegisterVar(sim_module *module, char *shadow, char *address, const char *name,
                       int is_extern, size_t size)
{
    (void)module, (void)address, (void)name, (void)is_extern;
    sim_variable_register(shadow, size);
}

/* The host's code reaches a __managed__ variable through this pointer. */
void __cudaRegisterManagedVar(sim_module *module, void **pointer, char *address, const char *name,
                              int is_extern, size_t size)
{
    (void)module, (void)address, (void)name, (void)is_extern;
    *pointer = sim_zeroed(size);
}

void __cudaRegisterHostVar(void)
{
}

int __cudaPushCallConfiguration(sim_extent grid, sim_extent block, size_t shared, void *stream)
{
    return sim_configuration_push(grid, block, shared, stream);
}

int __cudaPopCallConfiguration(sim_extent *grid, sim_extent *block, size_t *shared, void **stream)
{
    return sim_configuration_pop(grid, block, shared, stream);
}

cudaError_t __cudaGetKernel(cudaKernel_t *kernel, const void *stub)
{
    *kernel = (cudaKernel_t)sim_kernel_handle(stub);
    return cudaSuccess;
}

cudaError_t cudaGetKernel(cudaKernel_t *kernel, const void *stub)
{
    WITH_DRIVER(__cudaGetKernel(kernel, stub));
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *stub)
{
    WITH_CONTEXT(DRIVER(cuKernelGetFunction)(function, (CUkernel)sim_kernel_of(stub)));
}

cudaError_t cudaFuncGetName(const char **name, const void *stub)
{
    WITH_DRIVER((*name = sim_kernel_of(stub)->name, SIM_OK));
}

static int attribute_of(const void *stub, CUfunction_attribute attribute)
{
    int value = 0;
    DRIVER(cuFuncGetAttribute)(&value, attribute, (CUfunction)sim_kernel_of(stub));
    return value;
}

/* Only the fields that every release has. */
static int describe(struct cudaFuncAttributes *out, const void *stub)
{
    out->sharedSizeBytes = out->constSizeBytes = out->localSizeBytes = 0;
    out->cacheModeCA = 0;
    out->maxThreadsPerBlock = attribute_of(stub, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    out->numRegs = attribute_of(stub, CU_FUNC_ATTRIBUTE_NUM_REGS);
    out->ptxVersion = attribute_of(stub, CU_FUNC_ATTRIBUTE_PTX_VERSION);
    out->binaryVersion = attribute_of(stub, CU_FUNC_ATTRIBUTE_BINARY_VERSION);
    out->maxDynamicSharedSizeBytes =
        attribute_of(stub, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
    out->preferredShmemCarveout =
        attribute_of(stub, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT);
    return SIM_OK;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *stub)
{
    WITH_CONTEXT(describe(attributes, stub));
}

cudaError_t cudaFuncSetAttribute(const void *stub, enum cudaFuncAttribute attribute, int value)
{
    WITH_CONTEXT(DRIVER(cuFuncSetAttribute)((CUfunction)sim_kernel_of(stub),
                                            (CUfunction_attribute)attribute, value));
}

cudaError_t cudaFuncSetCacheConfig(const void *stub, enum cudaFuncCache preference)
{
    WITH_CONTEXT(
        DRIVER(cuFuncSetCacheConfig)((CUfunction)sim_kernel_of(stub), (CUfunc_cache)preference));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *stub,
                                                          int threads, size_t shared)
{
    WITH_CONTEXT(DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(
        blocks, (CUfunction)sim_kernel_of(stub), threads, shared));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *stub,
                                                                   int threads, size_t shared,
                                                                   unsigned flags)
{
    (void)flags;
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, stub, threads, shared);
}
