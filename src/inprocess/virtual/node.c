#include "src/inprocess/virtual/node.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ref/mask.h"
#include "src/base/system/launched.h"
#include "src/base/text/escape.h"
#include "src/base/text/hash.h"
#include "src/base/text/terminal.h"
#include "src/inprocess/runtime/loaded.h"
#include "src/inprocess/runtime/names.h"
#include "src/inprocess/runtime/virtual.h"

static int gpu_count; /* 0 if there are to be no virtual GPUs */
static dc_visible visible;
static uint64_t host_hash;
static atomic_bool shielding;

static const char *variable(const char *name)
{
    dc_process process = dc_launched_process();
    return dc_process_value(dc_process_find(&process, name));
}

static void read_count(void)
{
    const char *text = variable(DC_VIRTUAL_VARIABLE);
    int64_t count;
    if (!text || dc_setting_trim(text).length == 0)
        return;
    if (dc_setting_integer(text, 0, DC_VIRTUAL_GPUS_MAX, &count) == DC_OK)
        gpu_count = (int)count;
    else
        dc_say(DC_VIRTUAL_VARIABLE " is '%s', not a number up to %d; the GPUs are the real ones",
               dc_shown(text).text, DC_VIRTUAL_GPUS_MAX);
}

bool devcheck_virtual_enabled(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_count);
    return gpu_count > 0;
}

/* "dc", the GPU's number, and the host's hash: the first four digits are enough for a mask. */
static void uuid_of(int gpu, char bytes[16])
{
    bytes[0] = (char)0xdc;
    bytes[1] = (char)gpu;
    for (int i = 2; i < 16; i++)
        bytes[i] = (char)(host_hash >> i % 8 * 8);
}

static void hash_host(void)
{
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    host_hash = dc_hash_text(DC_HASH_START, host);
}

static void apply_mask(void)
{
    static dc_gpu gpus[DC_VIRTUAL_GPUS_MAX];
    const char *uuids[DC_VIRTUAL_GPUS_MAX];
    hash_host();
    for (int gpu = 0; gpu < gpu_count; gpu++) {
        char bytes[16];
        uuid_of(gpu, bytes);
        dc_gpu_name_uuid(&gpus[gpu], bytes);
        uuids[gpu] = gpus[gpu].uuid;
    }
    dc_process process = dc_launched_process();
    dc_mask_apply(&process, &(dc_node_gpus){DC_VENDOR_CUDA, (uint32_t)gpu_count, uuids}, &visible);
    for (uint32_t ordinal = 0; ordinal < visible.count; ordinal++)
        if (visible.gpus[ordinal].gpu == DC_NONE) /* a MIG instance, of which this node has none */
            visible.count = ordinal;
}

int dc_node_visible(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!devcheck_virtual_enabled())
        return 0;
    pthread_once(&once, apply_mask);
    return (int)visible.count;
}

bool dc_node_has(int ordinal)
{
    return ordinal >= 0 && ordinal < dc_node_visible();
}

void dc_node_uuid(int ordinal, char bytes[16])
{
    uuid_of(visible.gpus[ordinal].gpu, bytes);
}

int dc_node_pci_bus(int ordinal)
{
    return visible.gpus[ordinal].gpu + 1;
}

void dc_node_shield_driver(void)
{
    shielding = true;
}

/* A mask that leaves no virtual GPU becomes one that fails likewise on the real driver. */
static const char *mask_for_driver(void)
{
    if (dc_node_visible() > 0)
        return variable("DEVCHECK_REAL_GPUS");
    const dc_reasons *why = &visible.reasons;
    return why->count && why->list[why->count - 1].why == DC_WHY_NAMED_TWICE ? "0,0" : "";
}

/* A program whose runtime is out of reach sees the real GPUs, so its mask is left to them. */
static bool is_shielded_driver(const void *caller)
{
    Dl_info info;
    char path[PATH_MAX];
    return devcheck_virtual_enabled() && dladdr(caller, &info) &&
           !strncmp(basename(info.dli_fname), "libcuda.so", strlen("libcuda.so")) &&
           (shielding || dc_loaded_path("libcudart", path));
}

/* CUDA_VISIBLE_DEVICES=3 means the fourth virtual GPU, and the driver, which may have one, must not
 * see it. The environment itself is left alone, for the program and its children to read. */
char *getenv(const char *name)
{
    if (!strcmp(name, "CUDA_VISIBLE_DEVICES") && is_shielded_driver(__builtin_return_address(0)))
        return (char *)mask_for_driver();
    return (char *)variable(name);
}
