/* The stand-in libcuda: modules, and what their kernels say of themselves. */
#include "src/sim/cuda/driver.h"

#define DYNAMIC_SHARED_DEFAULT (48 << 10)

static int load(const void *binary, CUmodule *module)
{
    sim_image image = sim_image_of_cuda(binary);
    return binary ? sim_module_load(image, (sim_module **)module) : SIM_INVALID_VALUE;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    TRACED(cuModuleLoadData, IN_CONTEXT(load(image, module)), module, image);
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *options, void **values)
{
    TRACED(cuModuleLoadDataEx, IN_CONTEXT(load(image, module)), module, image, count, options,
           values);
}

CUresult cuModuleUnload(CUmodule module)
{
    TRACED(cuModuleUnload, sim_module_unload((sim_module *)module), module);
}

static int find_function(CUfunction *function, CUmodule module, const char *name)
{
    sim_kernel *kernel;
    int status = sim_module_kernel((sim_module *)module, name, &kernel);
    return status ? status : DONE(*function = sim_function_handle(kernel));
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    TRACED(cuModuleGetFunction, find_function(function, module, name), function, module, name);
}

static bool is_function(const void *handle)
{
    return handle != sim_kernel_behind(handle);
}

#define OF_FUNCTION(handle, action) (is_function(handle) ? (action) : SIM_INVALID_HANDLE)
#define OF_KERNEL(handle, action) ((handle) && !is_function(handle) ? (action) : SIM_INVALID_HANDLE)

CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel)
{
    UNTRACED(OF_KERNEL(kernel, DONE(*function = sim_function_handle((sim_kernel *)kernel))));
}

CUresult cuFuncGetName(const char **name, CUfunction function)
{
    UNTRACED(OF_FUNCTION(function, DONE(*name = sim_kernel_behind(function)->name)));
}

CUresult cuKernelGetName(const char **name, CUkernel kernel)
{
    UNTRACED(OF_KERNEL(kernel, DONE(*name = sim_kernel_behind(kernel)->name)));
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size)
{
    UNTRACED(OF_FUNCTION(function,
                         sim_kernel_parameter(sim_kernel_behind(function), index, offset, size)));
}

CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset, size_t *size)
{
    UNTRACED(IN_CONTEXT(
        OF_KERNEL(kernel, sim_kernel_parameter(sim_kernel_behind(kernel), index, offset, size))));
}

/* Every kernel is small enough for the largest block. */
static int attribute_of(const sim_kernel *kernel, CUfunction_attribute attribute)
{
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
        return 1024;
    case CU_FUNC_ATTRIBUTE_NUM_REGS:
        return 32;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION:
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
        return sim_kernel_architecture(kernel);
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
        return kernel->dynamic_shared_max ? kernel->dynamic_shared_max : DYNAMIC_SHARED_DEFAULT;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
        return CU_SHAREDMEM_CARVEOUT_DEFAULT;
    default:
        return 0;
    }
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    UNTRACED(function ? DONE(*value = attribute_of(sim_kernel_behind(function), attribute))
                      : SIM_INVALID_HANDLE);
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    if (function && attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
        sim_kernel_behind(function)->dynamic_shared_max = value;
    UNTRACED(function ? SIM_OK : SIM_INVALID_HANDLE);
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache preference)
{
    UNTRACED(function ? DONE(preference) : SIM_INVALID_HANDLE);
}
