/* This uses libelf and libdw but not libdwfl, whose search for debug files asks debuginfod. */
#include "src/command/stack/binary.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ref/status.h"
#include "src/command/stack/address_map.h"
#include "src/command/stack/debug_info.h"
#include "src/command/stack/function_name.h"

#define DEBUG_DIRECTORY "/usr/lib/debug"

/* The descriptor stays open, because libdw finds a split unit's file through it. */
typedef struct {
    int descriptor;
    Elf *elf;
} elf_file;

struct dc_binary {
    elf_file code, separate; /* the second holds the debug information of a stripped file */
    dc_debug_info *debug_info;
    dc_address_map symbols; /* of functions, to their names */
};

static void close_elf(elf_file *file)
{
    if (file->elf) {
        elf_end(file->elf);
        close(file->descriptor);
    }
    file->elf = NULL;
}

static elf_file open_elf(const char *path)
{
    /* A stored run may name anything, and opening a device or a pipe could block. */
    struct stat status;
    bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    elf_file file = {is_file ? open(path, O_RDONLY | O_CLOEXEC) : -1, NULL};
    if (file.descriptor < 0)
        return file;
    file.elf = elf_begin(file.descriptor, ELF_C_READ_MMAP, NULL);
    if (!file.elf)
        close(file.descriptor);
    else if (elf_kind(file.elf) != ELF_K_ELF)
        close_elf(&file);
    return file;
}

/* libdw's own function for this would bring libdwfl with it. */
static size_t find_build_id(Elf *elf, const unsigned char **out)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_NOTE)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        GElf_Nhdr note;
        for (size_t at = 0, name, value; (at = gelf_getnote(data, at, &note, &name, &value));) {
            const unsigned char *bytes = data->d_buf;
            if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" &&
                !memcmp(bytes + name, "GNU", sizeof "GNU")) {
                *out = bytes + value;
                return note.n_descsz;
            }
        }
    }
    return 0;
}

/* The process may have stored only the first bytes of a long one. */
static bool has_build_id(Elf *elf, const char *wanted)
{
    const unsigned char *bytes = NULL;
    size_t size = find_build_id(elf, &bytes);
    for (size_t i = 0; i < size && *wanted; i++, wanted += 2) {
        char digits[3];
        snprintf(digits, sizeof digits, "%02x", bytes[i]);
        if (strncmp(digits, wanted, 2))
            return false;
    }
    return size > 0 && !*wanted;
}

static bool is_unchanged(const elf_file *file, const dc_binary_identity *identity)
{
    if (identity->build_id)
        return has_build_id(file->elf, identity->build_id);
    struct stat status;
    return fstat(file->descriptor, &status) == 0 && status.st_size == identity->size &&
           status.st_mtime == identity->mtime;
}

static bool try_debug_file(dc_binary *binary, const char *build_id, const char *path)
{
    binary->separate = open_elf(path);
    if (binary->separate.elf && has_build_id(binary->separate.elf, build_id))
        binary->debug_info = dc_debug_info_open(binary->separate.elf);
    if (!binary->debug_info)
        close_elf(&binary->separate);
    return binary->debug_info != NULL;
}

/* The places of GDB's manual, "Debugging Information in Separate Files". */
static void find_debug_file(dc_binary *binary, const char *path, const char *id)
{
    char place[PATH_MAX];
    if (strlen(id) > 2) {
        snprintf(place, sizeof place, DEBUG_DIRECTORY "/.build-id/%.2s/%s.debug", id, id + 2);
        if (try_debug_file(binary, id, place))
            return;
    }
    static const char *const places[] = {"%.*s%s", "%.*s.debug/%s", DEBUG_DIRECTORY "%.*s%s"};
    GElf_Word checksum;
    const char *link = dwelf_elf_gnu_debuglink(binary->code.elf, &checksum);
    int directory_length = (int)(basename(path) - path);
    for (size_t i = 0; link && i < DC_COUNT(places); i++) {
        snprintf(place, sizeof place, places[i], directory_length, path, link);
        if (try_debug_file(binary, id, place))
            return;
    }
}

static void read_symbols(Elf *elf, dc_address_map *symbols)
{
    for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
            const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
            if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF)
                dc_address_map_add(symbols, (dc_address_range){symbol.st_value,
                                                               symbol.st_value + symbol.st_size,
                                                               (uintptr_t)name});
        }
    }
}

static const char *open_code(const dc_binary_identity *identity, elf_file *out)
{
    elf_version(EV_CURRENT);
    errno = 0;
    *out = open_elf(identity->path);
    if (!out->elf)
        return errno == ENOENT ? "the file is no longer there" : "the file cannot be read";
    if (is_unchanged(out, identity))
        return NULL;
    close_elf(out);
    return identity->build_id || identity->size != DC_NONE
               ? "the file was rebuilt after the run"
               : "the file has no build id to show that it is the one that ran";
}

dc_binary *dc_binary_open(const dc_binary_identity *identity, const char **why_not)
{
    dc_binary *binary = dc_memory_or_stop(calloc(1, sizeof *binary));
    *why_not = open_code(identity, &binary->code);
    if (*why_not) {
        free(binary);
        return NULL;
    }
    binary->debug_info = dc_debug_info_open(binary->code.elf);
    if (!binary->debug_info && identity->build_id)
        find_debug_file(binary, identity->path, identity->build_id);
    read_symbols(binary->code.elf, &binary->symbols);
    read_symbols(binary->separate.elf, &binary->symbols);
    dc_address_map_sort(&binary->symbols);
    return binary;
}

void dc_binary_close(dc_binary *binary)
{
    if (!binary)
        return;
    dc_debug_info_close(binary->debug_info);
    close_elf(&binary->separate);
    close_elf(&binary->code);
    free(binary->symbols.items);
    free(binary);
}

void dc_binary_frames(dc_binary *binary, uint64_t address, dc_pool *pool, dc_frames *frames)
{
    if (binary->debug_info)
        dc_debug_info_frames(binary->debug_info, address, pool, frames);
    if (!frames->count)
        *DC_APPEND(*frames) = DC_FRAME_UNNAMED;

    dc_frame *outermost = &frames->items[frames->count - 1];
    const dc_address_range *symbol = dc_address_map_find(&binary->symbols, address);
    if (!symbol)
        return;
    outermost->offset = (int64_t)(address - symbol->start);
    if (!outermost->function) {
        char *name = dc_function_name_of_symbol((const char *)symbol->value);
        outermost->function = dc_pool_text(pool, name);
        free(name);
    }
}
