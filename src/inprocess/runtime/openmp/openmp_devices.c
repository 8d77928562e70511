#include "src/inprocess/runtime/openmp/openmp_devices.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

#include "src/inprocess/runtime/source.h"

/* From offload/include/Shared/APITypes.h of LLVM 19. */
typedef struct {
    const void *start, *end, *entries_start, *entries_end;
} device_image;

typedef struct {
    int32_t image_count;
    device_image *images;
    const void *entries_start, *entries_end;
} offload_binary;

/* An empty library for this machine's processor, which the runtime keeps for ever. */
static offload_binary *host_binary(void)
{
    static ElfW(Ehdr) header;
    static device_image image = {&header, &header + 1, NULL, NULL};
    static offload_binary binary = {1, &image, NULL, NULL};
    header = *(const ElfW(Ehdr) *)getauxval(AT_BASE);
    header.e_phoff = header.e_shoff = header.e_phnum = header.e_shnum = header.e_shstrndx = 0;
    return &binary;
}

bool dc_openmp_devices_count(uint32_t *count, char why_not[DC_REASON_SIZE])
{
    dc_gpus gpus;
    dc_gpus_list(DC_GPUS_LOAD, &gpus);
    if (gpus.count > 0) {
        *count = gpus.count;
        return true;
    }
    void *library = dlopen("libomptarget.so", RTLD_LAZY | RTLD_GLOBAL);
    void (*add_code)(offload_binary *) = library ? dlsym(library, "__tgt_register_lib") : NULL;
    int (*get_count)(void) = library ? dlsym(library, "omp_get_num_devices") : NULL;
    if (!add_code || !get_count)
        return dc_source_refuse(why_not,
                                "there is no GPU, and no libomptarget.so on the library path");
    add_code(host_binary());
    *count = (uint32_t)get_count();
    return true;
}
