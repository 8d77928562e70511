#include <ctype.h>
#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <string.h>

#include "ref/devid.h"
#include "ref/status.h"
#include "src/inprocess/runtime/loaded.h"
#include "src/inprocess/runtime/names.h"
#include "src/inprocess/runtime/source.h"

/* Only calls whose arguments are the same from ROCm 5 to 7, as hipDeviceProp_t is not. */
#define FIND(library, name) ((__typeof__(name) *)dlsym(library, #name))

static void *open_runtime(bool may_load)
{
    static const char *const names[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                                        "libamdhip64.so", "/opt/rocm/lib/libamdhip64.so"};
    void *library = dc_loaded_open("libamdhip64");
    for (size_t i = 0; may_load && !library && i < DC_COUNT(names); i++)
        library = dlopen(names[i], RTLD_LAZY);
    return library;
}

/* AMD's sixteen bytes are the hexadecimal digits themselves. A GPU that has no UUID gives "XX", and
 * is named after its PCI address, so that two never look like one. */
static void name_uuid(dc_gpu *gpu, const char bytes[16])
{
    int digits = 0;
    while (digits < 16 && isxdigit((unsigned char)bytes[digits]))
        digits++;
    if (digits == 16)
        snprintf(gpu->uuid, sizeof gpu->uuid, "GPU-%.16s", bytes);
    else
        snprintf(gpu->uuid, sizeof gpu->uuid, "GPU-XX-%s", gpu->pci);
}

/* An MI300 in a partition mode other than SPX shows several devices. They differ in the function of
 * the PCI address from ROCm 6.2, and sysfs knows only function 0 (Linux, amdgpu_gfx.c). */
static bool is_partition(const char *pci)
{
    char path[96], mode[8] = "";
    snprintf(path, sizeof path, "/sys/bus/pci/devices/%.*s0/current_compute_partition",
             (int)strlen(pci) - 1, pci);
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(mode, sizeof mode, file))
            *mode = '\0';
        fclose(file);
    }
    return *mode != 'S' && !strncmp(mode + 1, "PX", 2);
}

/* Where sysfs is hidden, partitions still give each other away. */
static void mark_twins(dc_gpus *gpus)
{
    for (uint32_t i = 0; i < gpus->count; i++)
        for (uint32_t j = 0; j < i; j++)
            if (!strcmp(gpus->gpus[i].uuid, gpus->gpus[j].uuid) ||
                !strcmp(gpus->gpus[i].pci, gpus->gpus[j].pci))
                gpus->gpus[i].is_partition = gpus->gpus[j].is_partition = true;
}

static hipError_t describe(void *library, int ordinal, dc_gpu *gpu)
{
    char pci[32];
    hipError_t error;
    if ((error = FIND(library, hipDeviceGetPCIBusId)(pci, sizeof pci, ordinal)) ||
        (error = FIND(library, hipDeviceGetName)(gpu->name, sizeof gpu->name, ordinal)))
        return error;
    dc_gpu_name_pci(gpu, pci);
    hipUUID uuid = {{0}};
    __typeof__(hipDeviceGetUuid) *get_uuid = FIND(library, hipDeviceGetUuid); /* from ROCm 5.2 */
    if (get_uuid && (error = get_uuid(&uuid, ordinal)))
        return error;
    name_uuid(gpu, uuid.bytes);
    gpu->is_partition = is_partition(gpu->pci);
    return hipSuccess;
}

static void list(dc_gpus_access access, dc_gpus *out)
{
    void *library = open_runtime(access == DC_GPUS_LOAD);
    if (!library || !FIND(library, hipGetDeviceCount))
        return;
    out->type = DC_TYPE_HIP;
    if (dc_source_is_entering(DC_TYPE_HIP)) {
        snprintf(out->why_none, sizeof out->why_none, "the HIP runtime is still starting");
        return;
    }
    int count = 0;
    hipError_t error = FIND(library, hipGetDeviceCount)(&count);
    if (count > DC_GPUS_MAX)
        count = DC_GPUS_MAX;
    for (int ordinal = 0; ordinal < count && !error; ordinal++)
        error = describe(library, ordinal, &out->gpus[ordinal]);
    if (!error && count > 0) {
        out->count = (uint32_t)count;
        mark_twins(out);
    } else {
        out->failed = count > 0;
        snprintf(out->why_none, sizeof out->why_none, "the HIP runtime says %s",
                 FIND(library, hipGetErrorName)(error ? error : hipErrorNoDevice));
    }
}

static bool select_gpu(const dc_gpus *gpus, uint32_t ordinal)
{
    (void)gpus;
    void *library = open_runtime(false);
    return library && FIND(library, hipSetDevice)((int)ordinal) == hipSuccess;
}

const dc_gpu_calls dc_hip_gpus = {list, select_gpu};
