/* Does what its words say on the simulated node, through the CUDA driver, which it opens itself.
 * It plays Kokkos only from `start` on. */
#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "src/inprocess/tool/table.h"

static dc_tool tool;
static void *driver, *contexts[4];
static int device;

static void *entry(const char *name)
{
    void *address = dlsym(driver, name);
    if (!address)
        errx(2, "no %s", name);
    return address;
}

#define CALL(name, parameters, ...)                                                                \
    do {                                                                                           \
        if (((int(*) parameters)entry(name))(__VA_ARGS__) != 0)                                    \
            errx(2, "%s failed", name);                                                            \
    } while (0)

static void use(int ordinal)
{
    if (!driver && !(driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_GLOBAL)))
        errx(2, "%s", dlerror());
    CALL("cuInit", (unsigned), 0);
    device = ordinal;
    CALL("cuDevicePrimaryCtxRetain", (void **, int), &contexts[device], device);
    CALL("cuCtxSetCurrent", (void *), contexts[device]);
}

static void fill(void)
{
    unsigned long long own;
    CALL("cuMemAlloc_v2", (unsigned long long *, size_t), &own, 8);
    CALL("cuMemsetD8_v2", (unsigned long long, unsigned char, size_t), own, 0, 8);
}

static void start(void)
{
    const char *tools = getenv("KOKKOS_TOOLS_LIBS");
    char *list = strdup(tools ? tools : "");
    dc_tool_bind(dlopen(strtok(list, ";"), RTLD_NOW | RTLD_GLOBAL), &tool);
    free(list);
    tool.init_library(0, 20240906, 0, NULL);
    tool.declare_metadata("Kokkos Version", "4.6.1");
}

static void kernels(const char *label, int count, uint32_t claimed)
{
    for (int i = 0; i < count; i++) {
        uint64_t id = 0;
        tool.begin_parallel_for(label, 0x02000002 | claimed << 17, &id);
        tool.allocate_data((dc_space){"Cuda"}, "scratch", &id, 8);
        fill();
        tool.end_parallel_for(id);
    }
}

int main(int argc, char **argv)
{
    for (char **word = argv + 1; word < argv + argc; word++) {
        int number = strchr(*word, '=') ? (int)strtol(strchr(*word, '=') + 1, NULL, 10) : 0;
        if (!strncmp(*word, "use=", 4))
            use(number % 4);
        else if (!strcmp(*word, "fill"))
            fill();
        else if (!strcmp(*word, "start"))
            start();
        else if (!strncmp(*word, "kernels=", 8))
            kernels("k", number, (uint32_t)device);
        else if (!strncmp(*word, "claim=", 6))
            kernels("k", 1, (uint32_t)number);
        else if (!strncmp(*word, "label=", 6))
            kernels(*word + 6, 1, (uint32_t)device);
        else if (!strcmp(*word, "push"))
            tool.push_profile_region("solve");
        else if (!strcmp(*word, "finalize"))
            tool.finalize_library();
        else if (!strcmp(*word, "_exit"))
            _exit(0);
        else
            errx(2, "unknown word '%s'", *word);
    }
    return 0;
}
