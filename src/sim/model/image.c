/* NVIDIA documents only the wrapper (fatbinary_section.h). The rest is what nvcc 13.0 writes, and
 * the contract test holds it to the driver's own reading. AMD's bundles follow "Clang Offload
 * Bundler" in LLVM's documentation. */
#include "src/sim/model/image.h"

#include <dlfcn.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/sim/model/process.h"

#define CUDA_WRAPPER_MAGIC 0x466243b1
#define FAT_BINARY_MAGIC 0xba55ed50
#define HIP_WRAPPER_MAGIC 0x48495046
#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"

typedef struct {
    uint32_t magic, version;
    const char *binary;
} fat_wrapper;

typedef struct {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t size;
} fat_header;

typedef struct {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t size;
    uint32_t packed_size, unused_a[2], architecture, unused_b[2];
    uint64_t flags, unused_c, unpacked_size;
} fat_entry;

enum {
    KIND_PTX = 1,
    KIND_CUBIN = 2,
    FLAG_LZ4 = 0x2000,
    FLAG_ZSTD = 0x8000,
};

/* The records of a kernel's .nv.info section. */
enum {
    FORMAT_SIZED = 4,
    PARAMETER = 0x17,
    LARGE_PARAMETER = 0x45,
};

/* Of any width up to 8 bytes, at any alignment, on a little-endian host. */
static uint64_t number_at(const char *at, size_t bytes)
{
    uint64_t number = 0;
    memcpy(&number, at, bytes);
    return number;
}

static bool starts_with(const char *data, const char *prefix)
{
    return !strncmp(data, prefix, strlen(prefix));
}

/* The system's libraries are opened only for a program that needs them. NULL without them. */
static char *unpack(const char *packed, size_t size, size_t unpacked_size, bool is_zstd)
{
    void *library = dlopen(is_zstd ? "libzstd.so.1" : "liblz4.so.1", RTLD_LAZY);
    void *call =
        library ? dlsym(library, is_zstd ? "ZSTD_decompress" : "LZ4_decompress_safe") : NULL;
    if (!call)
        return NULL;
    size_t (*zstd)(void *, size_t, const void *, size_t) = call;
    int (*lz4)(const char *, char *, int, int) = call;
    char *out = sim_zeroed(unpacked_size + 1);
    size_t made = is_zstd ? zstd(out, unpacked_size, packed, size)
                          : (size_t)lz4(packed, out, (int)size, (int)unpacked_size);
    if (made == unpacked_size)
        return out;
    free(out);
    return NULL;
}

static sim_image oldest_entry(const char *binary)
{
    fat_header header;
    fat_entry entry;
    sim_image best = {0};
    memcpy(&header, binary, sizeof header);
    const char *at = binary + header.header_size, *end = at + header.size;
    for (; at + sizeof entry <= end; at += entry.header_size + entry.size) {
        memcpy(&entry, at, sizeof entry);
        if (entry.header_size < sizeof entry)
            break;
        int architecture = (int)entry.architecture;
        bool is_better = !best.code || architecture < best.architecture ||
                         (architecture == best.architecture && entry.kind == KIND_CUBIN);
        bool is_packed = entry.flags & (FLAG_LZ4 | FLAG_ZSTD);
        if (is_better && (entry.kind == KIND_PTX || entry.kind == KIND_CUBIN))
            best = (sim_image){at + entry.header_size, is_packed ? entry.packed_size : entry.size,
                               is_packed ? entry.unpacked_size : 0, entry.flags & FLAG_ZSTD,
                               architecture};
    }
    return best;
}

/* A cubin ends with its tables of sections and segments. */
static size_t cubin_size(const char *code)
{
    Elf64_Ehdr header;
    memcpy(&header, code, sizeof header);
    size_t sections = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
    size_t segments = header.e_phoff + (size_t)header.e_phnum * header.e_phentsize;
    return sections > segments ? sections : segments;
}

sim_image sim_image_of_cuda(const void *binary)
{
    if (!binary || strnlen(binary, 4) < 4)
        return (sim_image){0};
    if (number_at(binary, 4) == CUDA_WRAPPER_MAGIC)
        return sim_image_of_cuda(((const fat_wrapper *)binary)->binary);
    if (number_at(binary, 4) == FAT_BINARY_MAGIC)
        return oldest_entry(binary);
    return (sim_image){.code = binary,
                       .size = starts_with(binary, ELFMAG) ? cubin_size(binary) : strlen(binary)};
}

static void set_parameter(sim_parameters *out, size_t index, sim_parameter parameter)
{
    if (index >= out->count) {
        out->list = sim_resized(out->list, index + 1, sizeof *out->list);
        memset(out->list + out->count, 0, (index + 1 - out->count) * sizeof *out->list);
        out->count = index + 1;
    }
    out->list[index] = parameter;
}

static void read_info(const char *at, const char *end, sim_parameters *out)
{
    for (; at + 4 <= end; at += 4 + (at[0] == FORMAT_SIZED ? number_at(at + 2, 2) : 0)) {
        if (at[0] != FORMAT_SIZED || (at[1] != PARAMETER && at[1] != LARGE_PARAMETER))
            continue;
        size_t size = at[1] == PARAMETER ? number_at(at + 12, 4) >> 18 : number_at(at + 12, 2);
        set_parameter(out, number_at(at + 8, 2), (sim_parameter){number_at(at + 10, 2), size});
    }
}

static Elf64_Shdr section_of(const char *cubin, const Elf64_Ehdr *header, size_t index)
{
    Elf64_Shdr section;
    memcpy(&section, cubin + header->e_shoff + index * sizeof section, sizeof section);
    return section;
}

static bool read_cubin(const char *cubin, const char *kernel, sim_parameters *out)
{
    static const char prefix[] = ".nv.info.";
    Elf64_Ehdr header;
    memcpy(&header, cubin, sizeof header);
    /* Numbers too large for the header are in the first section. */
    Elf64_Shdr first = section_of(cubin, &header, 0);
    size_t count = header.e_shnum ? header.e_shnum : first.sh_size;
    size_t names = header.e_shstrndx == SHN_XINDEX ? first.sh_link : header.e_shstrndx;
    const char *strings = cubin + section_of(cubin, &header, names).sh_offset;
    for (size_t i = 1; i < count; i++) {
        Elf64_Shdr section = section_of(cubin, &header, i);
        const char *name = strings + section.sh_name, *start = cubin + section.sh_offset;
        if (starts_with(name, prefix) && !strcmp(name + strlen(prefix), kernel)) {
            read_info(start, start + section.sh_size, out);
            return true;
        }
    }
    return false;
}

/* One of ".param .u64 name" and ".param .align 8 .b8 name[24]". A pointer's ".ptr .align 1" comes
 * after the type, and is about its target. */
static void read_declaration(const char *at, const char *end, sim_parameters *out)
{
    size_t alignment = 0, element = 0, count = 1;
    for (; at < end; at++) {
        if (!element && starts_with(at, ".align"))
            alignment = strtoul(at + strlen(".align"), NULL, 10);
        else if (!element && at[0] == '.' && strchr("bsuf", at[1]))
            element = strtoul(at + 2, NULL, 10) / 8;
        else if (at[0] == '[')
            count = strtoul(at + 1, NULL, 10);
    }
    if (!element)
        return;
    alignment = alignment ? alignment : element;
    sim_parameter last = out->count ? out->list[out->count - 1] : (sim_parameter){0};
    size_t offset = (last.offset + last.size + alignment - 1) / alignment * alignment;
    set_parameter(out, out->count, (sim_parameter){offset, element * count});
}

static bool read_ptx(const char *at, size_t size, const char *kernel, sim_parameters *out)
{
    static const char blanks[] = " \t\r\n";
    const char *end = at + size;
    while ((at = memmem(at, (size_t)(end - at), ".entry", strlen(".entry")))) {
        at += strlen(".entry");
        at += strspn(at, blanks);
        size_t length = strcspn(at, " \t\r\n({");
        if (length != strlen(kernel) || !starts_with(at, kernel))
            continue;
        for (at += length + strspn(at + length, blanks); *at == '(' || *at == ',';) {
            const char *start = at + 1;
            at = start + strcspn(start, ",)");
            read_declaration(start, at, out);
        }
        return true;
    }
    return false;
}

bool sim_image_parameters(const sim_image *image, const char *kernel, sim_parameters *out)
{
    *out = (sim_parameters){0};
    if (!image->code)
        return false;
    return starts_with(image->code, ELFMAG) ? read_cubin(image->code, kernel, out)
                                            : read_ptx(image->code, image->size, kernel, out);
}

sim_image sim_image_unpacked(sim_image image)
{
    if (image.unpacked_size) {
        image.code = unpack(image.code, image.size, image.unpacked_size, image.is_zstd);
        image.size = image.unpacked_size;
        image.unpacked_size = 0;
    }
    return image;
}

/* An entry is its offset, its size, its name's length and a name such as
 * hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-. */
static bool first_target(const char *bundle, char *target, size_t size)
{
    if (!bundle || !starts_with(bundle, BUNDLE_MAGIC))
        return false;
    const char *at = bundle + strlen(BUNDLE_MAGIC) + 8;
    for (uint64_t left = number_at(at - 8, 8); left > 0; left--) {
        size_t length = number_at(at + 16, 8);
        const char *found = memmem(at + 24, length, "gfx", 3);
        at += 24 + length;
        if (found)
            return snprintf(target, size, "%.*s", (int)(at - found), found) > 0;
    }
    return false;
}

/* After "CCOB" come a version, a method (1 is zstd), the sizes with and without compression, which
 * are wider in version 3, and a hash. */
static char *unpack_bundle(const char *packed)
{
    uint64_t version = number_at(packed + 4, 2);
    size_t width = version == 2 ? 4 : 8, header = 16 + 2 * width;
    if ((version != 2 && version != 3) || number_at(packed + 6, 2) != 1)
        return NULL;
    return unpack(packed + header, number_at(packed + 8, width) - header,
                  number_at(packed + 8 + width, width), true);
}

bool sim_image_hip_target(const void *wrapper, char *target, size_t size)
{
    const fat_wrapper *known = wrapper;
    if (!known || known->magic != HIP_WRAPPER_MAGIC || !known->binary)
        return false;
    char *unpacked = starts_with(known->binary, "CCOB") ? unpack_bundle(known->binary) : NULL;
    bool found = first_target(unpacked ? unpacked : known->binary, target, size);
    free(unpacked);
    return found;
}
