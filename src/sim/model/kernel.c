#include "src/sim/model/kernel.h"

#include <dlfcn.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/sim/model/memory.h"
#include "src/sim/model/process.h"

#define ARGUMENT_ALIGNMENT _Alignof(max_align_t)

/* Kokkos launches this as it starts, and aborts unless it stores __CUDA_ARCH__
 * (Kokkos_Cuda_Instance.cpp, cuda_kernel_arch). */
#define ARCHITECTURE_QUERY "query_cuda_kernel_arch"

struct sim_variable_copy {
    const sim_context *context;
    uint64_t activation; /* a reset frees the copy */
    char *start;
    sim_variable_copy *next;
};

typedef struct {
    const void *address;
    void *object;
} registration;

static void *kernels, *variables; /* trees of registrations */

static int compare_addresses(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const registration *)left)->address;
    uintptr_t b = (uintptr_t)((const registration *)right)->address;
    return (a > b) - (a < b);
}

/* A later one replaces an earlier, whose library may have been closed. */
static void enter(void **tree, const void *address, void *object)
{
    registration *entry = sim_zeroed(sizeof *entry);
    entry->address = address;
    sim_lock();
    registration **place = tsearch(entry, tree, compare_addresses);
    if (!place)
        sim_stop("the host is out of memory");
    (*place)->object = object;
    if (*place != entry)
        free(entry);
    sim_unlock();
}

static void *look_up(void **tree, const void *address)
{
    sim_lock();
    registration **place = tfind(&(registration){address, NULL}, tree, compare_addresses);
    void *object = place ? (*place)->object : NULL;
    sim_unlock();
    return object;
}

static sim_kernel *new_kernel(sim_module *module, const char *name, size_t extra)
{
    sim_kernel *kernel = sim_zeroed(sizeof *kernel + extra);
    kernel->name = name;
    kernel->module = module;
    return kernel;
}

void sim_kernel_register(sim_module *module, const void *stub, const char *name)
{
    enter(&kernels, stub, new_kernel(module, name, 0));
}

void sim_variable_register(const void *shadow, size_t size)
{
    sim_variable *variable = sim_zeroed(sizeof *variable);
    variable->size = size;
    enter(&variables, shadow, variable);
}

sim_kernel *sim_kernel_of(const void *stub)
{
    static sim_module no_module;
    static sim_kernel nameless = {
        .name = "", .module = &no_module, .is_resolved = true, .has_parameters = true};
    sim_kernel *kernel = look_up(&kernels, stub);
    return kernel ? kernel : &nameless;
}

sim_kernel *sim_kernel_handle(const void *stub)
{
    sim_kernel *kernel = sim_kernel_of(stub);
    enter(&kernels, kernel, kernel);
    return kernel;
}

sim_variable *sim_variable_of(const void *shadow)
{
    return look_up(&variables, shadow);
}

int sim_module_load(sim_image image, sim_module **out)
{
    sim_module *module = sim_zeroed(sizeof *module + image.size + 1);
    module->image = image;
    if (image.code)
        module->image.code = memcpy(module + 1, image.code, image.size);
    *out = module;
    return SIM_OK;
}

int sim_module_kernel(sim_module *module, const char *name, sim_kernel **out)
{
    if (!module || !name)
        return SIM_INVALID_VALUE;
    sim_lock();
    sim_kernel *kernel = module->kernels;
    while (kernel && strcmp(kernel->name, name) != 0)
        kernel = kernel->next;
    if (!kernel) {
        kernel = new_kernel(module, NULL, strlen(name) + 1);
        kernel->name = memcpy(kernel + 1, name, strlen(name) + 1);
        kernel->next = module->kernels;
        module->kernels = kernel;
    }
    sim_unlock();
    *out = kernel;
    return SIM_OK;
}

int sim_module_unload(sim_module *module)
{
    if (!module)
        return SIM_INVALID_VALUE;
    while (module->kernels) {
        sim_kernel *kernel = module->kernels;
        module->kernels = kernel->next;
        free(kernel->parameters.list);
        free(kernel);
    }
    free(module->unpacked);
    free(module);
    return SIM_OK;
}

static void *exported(const char *name, const char *suffix)
{
    char symbol[512];
    int length = snprintf(symbol, sizeof symbol, "%s%s", name, suffix);
    return length < (int)sizeof symbol ? dlsym(RTLD_DEFAULT, symbol) : NULL;
}

static bool read_sizes(const size_t *sizes, sim_parameters *out)
{
    size_t end = 0;
    for (size_t i = 0; sizes && sizes[i]; i++) {
        size_t alignment = sizes[i] & -sizes[i];
        alignment = alignment < sizeof(void *) ? alignment : sizeof(void *);
        out->list = sim_resized(out->list, ++out->count, sizeof *out->list);
        out->list[i] = (sim_parameter){(end + alignment - 1) / alignment * alignment, sizes[i]};
        end = out->list[i].offset + sizes[i];
    }
    return sizes;
}

/* This and resolve() call the loader, which may wait for a thread that wants the lock. So they work
 * without it, and of two threads the first to finish wins. */
static sim_image readable_image(sim_module *module)
{
    sim_lock();
    sim_image image = module->image;
    sim_unlock();
    if (!image.unpacked_size)
        return image;
    sim_image unpacked = sim_image_unpacked(image);
    sim_lock();
    if (module->image.unpacked_size) {
        module->unpacked = (char *)unpacked.code;
        module->image.code = unpacked.code;
        module->image.size = unpacked.size;
        module->image.unpacked_size = 0;
    } else {
        free((char *)unpacked.code);
    }
    image = module->image;
    sim_unlock();
    return image;
}

static void resolve(sim_kernel *kernel)
{
    if (kernel->is_resolved)
        return;
    sim_parameters parameters;
    sim_image image = readable_image(kernel->module);
    bool has_parameters = sim_image_parameters(&image, kernel->name, &parameters) ||
                          read_sizes(exported(kernel->name, "_argument_sizes"), &parameters);
    void *on_host = exported(kernel->name, "_on_host");
    bool is_query = strstr(kernel->name, ARCHITECTURE_QUERY);
    sim_lock();
    if (kernel->is_resolved) {
        free(parameters.list);
    } else {
        kernel->has_parameters = has_parameters;
        kernel->parameters = parameters;
        kernel->on_host = on_host;
        kernel->is_architecture_query = is_query;
        kernel->is_resolved = true;
    }
    sim_unlock();
}

int sim_kernel_parameter(sim_kernel *kernel, size_t index, size_t *offset, size_t *size)
{
    resolve(kernel);
    if (!kernel->has_parameters)
        return SIM_NOT_SUPPORTED;
    if (index >= kernel->parameters.count)
        return SIM_INVALID_VALUE;
    if (offset)
        *offset = kernel->parameters.list[index].offset;
    if (size)
        *size = kernel->parameters.list[index].size;
    return SIM_OK;
}

int sim_kernel_architecture(const sim_kernel *kernel)
{
    int architecture = kernel->module->image.architecture;
    return architecture ? architecture : SIM_DEFAULT_ARCHITECTURE;
}

void sim_kernel_run(sim_kernel *kernel, void **arguments)
{
    resolve(kernel);
    if (kernel->on_host && (arguments || kernel->parameters.count == 0))
        kernel->on_host(arguments);
    else if (kernel->is_architecture_query && arguments)
        **(int **)arguments[0] = 10 * sim_kernel_architecture(kernel);
}

static size_t aligned(size_t size)
{
    return (size + ARGUMENT_ALIGNMENT - 1) / ARGUMENT_ALIGNMENT * ARGUMENT_ALIGNMENT;
}

int sim_kernel_copy_arguments(sim_kernel *kernel, void ***arguments)
{
    resolve(kernel);
    const sim_parameters *parameters = &kernel->parameters;
    void **from = *arguments;
    *arguments = NULL;
    if (!kernel->has_parameters)
        return kernel->on_host ? SIM_NOT_SUPPORTED : SIM_OK;
    if (!from)
        return SIM_OK;
    size_t table = aligned(parameters->count * sizeof *from), total = table;
    for (size_t i = 0; i < parameters->count; i++)
        total += aligned(parameters->list[i].size);
    void **copy = sim_zeroed(total);
    char *value = (char *)copy + table;
    for (size_t i = 0; i < parameters->count; i++) {
        copy[i] = memcpy(value, from[i], parameters->list[i].size);
        value += aligned(parameters->list[i].size);
    }
    *arguments = copy;
    return SIM_OK;
}

static char *find_copy(const sim_variable *variable, const sim_context *context)
{
    const sim_variable_copy *copy = variable->copies;
    while (copy && copy->activation != context->legacy.id)
        copy = copy->next;
    return copy ? copy->start : NULL;
}

/* Returns the context's copy, which another thread may have added meanwhile. */
static char *add_copy(sim_variable *variable, const sim_context *context, char *start)
{
    sim_variable_copy **link = &variable->copies;
    while (*link && (*link)->context != context)
        link = &(*link)->next;
    if (!*link)
        *link = sim_zeroed(sizeof **link);
    if ((*link)->activation != context->legacy.id)
        **link = (sim_variable_copy){context, context->legacy.id, start, (*link)->next};
    return (*link)->start;
}

int sim_variable_locate(sim_variable *variable, sim_context *context, size_t offset, size_t size,
                        void **out)
{
    if (!variable)
        return SIM_INVALID_SYMBOL;
    if (offset > variable->size || size > variable->size - offset)
        return SIM_INVALID_VALUE;
    sim_lock();
    char *start = find_copy(variable, context);
    sim_unlock();
    if (!start) {
        void *fresh;
        int status = sim_memory_allocate(context, SIM_MEMORY_DEVICE, variable->size, &fresh);
        if (status)
            return status;
        sim_lock();
        start = add_copy(variable, context, fresh);
        sim_unlock();
        if (start != fresh)
            sim_memory_free(fresh);
    }
    *out = start + offset;
    return SIM_OK;
}
