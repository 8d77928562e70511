/* Follows Clang's "Clang Offload Bundler" (binary file format) and LLVM's "User Guide for AMDGPU
 * Backend" (code object V3 and above: note records, metadata), which is MessagePack. */
#include "src/inprocess/runtime/hip/code_object.h"

#include <link.h>
#include <string.h>

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define BUNDLE_ALIGNMENT 4096
#define METADATA_NOTE 32

/* Taking more than is left takes nothing, and leaves nothing. */
typedef struct {
    const unsigned char *at;
    size_t left;
} bytes;

static bytes take(bytes *from, uint64_t size)
{
    bytes taken = {from->at, size <= from->left ? size : 0};
    from->at += taken.left;
    from->left = size <= from->left ? from->left - size : 0;
    return taken;
}

static bytes part_of(bytes whole, uint64_t offset, uint64_t size)
{
    take(&whole, offset);
    return take(&whole, size);
}

static bool take_into(bytes *from, void *out, size_t size)
{
    bytes taken = take(from, size);
    memcpy(out, taken.at, taken.left);
    return taken.left == size;
}

static bool starts_with(bytes text, const char *prefix)
{
    return text.at && text.left >= strlen(prefix) && !memcmp(text.at, prefix, strlen(prefix));
}

static bool equals(bytes text, const char *wanted)
{
    return text.left == strlen(wanted) && starts_with(text, wanted);
}

static uint64_t take_big_endian(bytes *from, size_t size)
{
    uint64_t number = 0;
    bytes taken = take(from, size);
    for (size_t i = 0; i < taken.left; i++)
        number = number << 8 | taken.at[i];
    return number;
}

/* The start of a MessagePack value. A map's keys and values count as an item each. */
typedef struct {
    uint64_t number, items;
    bytes text;
} value;

static value take_value(bytes *from)
{
    unsigned tag = (unsigned)take_big_endian(from, 1);
    if (tag < 0x80)
        return (value){.number = tag};
    if (tag < 0xA0)
        return (value){.items = (uint64_t)(tag & 15) * (tag < 0x90 ? 2 : 1)};
    if (tag < 0xC0)
        return (value){.text = take(from, tag & 31)};
    if (tag >= 0xCC && tag <= 0xD3)
        return (value){.number = take_big_endian(from, 1U << (tag & 3))};
    if (tag >= 0xD9 && tag <= 0xDB)
        return (value){.text = take(from, take_big_endian(from, 1U << (tag - 0xD9)))};
    if (tag >= 0xDC && tag <= 0xDF)
        return (value){.items = take_big_endian(from, tag & 1 ? 4 : 2) * (tag >= 0xDE ? 2 : 1)};
    if (tag > 0xC3 && tag < 0xE0) /* floats, binary and extensions, which the metadata lacks */
        from->left = 0;
    return (value){0};
}

static void skip_value(bytes *from)
{
    for (uint64_t pending = 1; pending > 0 && from->left > 0; pending--)
        pending += take_value(from).items;
}

/* What follows `key` in the map at the start of `map`; nothing if it is not there. */
static bytes member(bytes map, const char *key)
{
    for (uint64_t pairs = take_value(&map).items / 2; pairs > 0 && map.left > 0; pairs--) {
        if (equals(take_value(&map).text, key))
            return map;
        skip_value(&map);
    }
    return (bytes){map.at, 0};
}

static value value_of(bytes map, const char *key)
{
    bytes found = member(map, key);
    return take_value(&found);
}

/* The runtime appends the hidden arguments itself. */
static bool read_arguments(bytes list, dc_layout *out)
{
    out->count = 0;
    for (uint64_t left = take_value(&list).items; left > 0; left--, skip_value(&list)) {
        uint64_t size = value_of(list, ".size").number;
        if (starts_with(value_of(list, ".value_kind").text, "hidden_"))
            continue;
        if (list.left == 0 || out->count == DC_PARAMETERS_MAX || size > UINT16_MAX)
            return false;
        out->sizes[out->count++] = (uint16_t)size;
    }
    return true;
}

static bool read_metadata(bytes metadata, const char *name, dc_layout *out)
{
    if (!memmem(metadata.at, metadata.left, name, strlen(name)))
        return false;
    bytes kernels = member(metadata, "amdhsa.kernels");
    for (uint64_t left = take_value(&kernels).items; left > 0 && kernels.left > 0; left--) {
        if (equals(value_of(kernels, ".name").text, name))
            return read_arguments(member(kernels, ".args"), out);
        skip_value(&kernels);
    }
    return false;
}

static bool read_notes(bytes notes, const char *name, dc_layout *out)
{
    for (Elf64_Nhdr note; take_into(&notes, &note, sizeof note);) {
        bytes owner = take(&notes, (note.n_namesz + UINT64_C(3)) / 4 * 4);
        bytes content = take(&notes, (note.n_descsz + UINT64_C(3)) / 4 * 4);
        if (note.n_type == METADATA_NOTE && starts_with(owner, "AMDGPU") &&
            read_metadata(content, name, out))
            return true;
    }
    return false;
}

static bool read_code_object(bytes file, const char *name, dc_layout *out)
{
    Elf64_Ehdr header;
    bytes start = file;
    if (!starts_with(file, ELFMAG) || !take_into(&start, &header, sizeof header))
        return false;
    bytes segments = part_of(file, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr));
    for (Elf64_Phdr segment; take_into(&segments, &segment, sizeof segment);)
        if (segment.p_type == PT_NOTE &&
            read_notes(part_of(file, segment.p_offset, segment.p_filesz), name, out))
            return true;
    return false;
}

static bool read_bundle(bytes bundle, const char *name, dc_layout *out)
{
    struct {
        uint64_t offset, size, target_length;
    } entry;
    uint64_t count = 0;
    bytes entries = bundle;
    take(&entries, strlen(BUNDLE_MAGIC));
    take_into(&entries, &count, sizeof count);
    for (; count > 0 && take_into(&entries, &entry, sizeof entry); count--) {
        take(&entries, entry.target_length);
        if (read_code_object(part_of(bundle, entry.offset, entry.size), name, out))
            return true;
    }
    return false;
}

/* Without memcmp, which a sanitizer in the program would stop at the gaps between its constants. */
__attribute__((no_sanitize("address"))) static bool is_bundle(bytes page)
{
    const volatile unsigned char *at = page.at;
    size_t same = 0;
    while (same < page.left && BUNDLE_MAGIC[same] && at[same] == (unsigned char)BUNDLE_MAGIC[same])
        same++;
    return !BUNDLE_MAGIC[same];
}

static bool read_segment(bytes segment, const char *name, dc_layout *out)
{
    take(&segment, -(uintptr_t)segment.at % BUNDLE_ALIGNMENT);
    for (; segment.left > 0; take(&segment, BUNDLE_ALIGNMENT))
        if (is_bundle(segment) && read_bundle(segment, name, out))
            return true;
    return false;
}

typedef struct {
    uintptr_t function, base;
    const Elf64_Phdr *segments;
    size_t count;
} holder;

static int find_holder(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    holder *found = data;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            found->function - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz) {
            *found = (holder){0, object->dlpi_addr, object->dlpi_phdr, object->dlpi_phnum};
            return 1;
        }
    }
    return 0;
}

void dc_code_object_layout(const void *function, const char *name, dc_layout *out)
{
    holder in = {.function = (uintptr_t)function};
    dl_iterate_phdr(find_holder, &in);
    for (size_t i = 0; i < in.count && !out->is_known; i++) {
        const Elf64_Phdr *segment = &in.segments[i];
        bytes content = {(const unsigned char *)(in.base + segment->p_vaddr), segment->p_filesz};
        if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R)
            out->is_known = read_segment(content, name, out);
    }
}
