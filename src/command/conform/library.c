#include "src/command/conform/library.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"

static bool holds(const dc_library *library, uint64_t offset, uint64_t size)
{
    return offset <= library->size && size <= library->size - offset;
}

/* Returns what is wrong with the file, or NULL. */
static const char *find_sections(dc_library *library)
{
    const ElfW(Ehdr) *header = (const void *)library->bytes;
    if (!strncmp(library->bytes, "!<arch>\n", 8))
        return "it is a static archive; link it with -shared";
    if (library->size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG))
        return "it is not an ELF file";
    if (header->e_ident[EI_CLASS] != (sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32))
        return "it was built for another word size";
    if (header->e_type != ET_DYN)
        return header->e_type == ET_REL ? "it is an object file; link it with -shared"
                                        : "it is a program";
    if (!holds(library, header->e_shoff, header->e_shnum * sizeof(ElfW(Shdr))) ||
        header->e_shoff % _Alignof(ElfW(Shdr)))
        return "it is cut short or damaged";
    library->sections = (const void *)(library->bytes + header->e_shoff);
    library->section_count = header->e_shnum;
    for (size_t i = 0; i < library->section_count; i++) {
        const ElfW(Shdr) *section = &library->sections[i];
        if (section->sh_type != SHT_NOBITS && !holds(library, section->sh_offset, section->sh_size))
            return "it is cut short or damaged";
    }
    return NULL;
}

/* Over zeros one byte longer, so that every string in the file has an end. */
static const char *map_file(int file, dc_library *library)
{
    struct stat status;
    if (fstat(file, &status) || !S_ISREG(status.st_mode))
        return "it is not a plain file";
    if (status.st_size == 0)
        return "it is empty";
    size_t size = (size_t)status.st_size;
    char *bytes = mmap(NULL, size + 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        return strerror(errno);
    *library = (dc_library){.bytes = bytes, .size = size};
    if (mmap(bytes, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file, 0) == MAP_FAILED)
        return strerror(errno);
    return find_sections(library);
}

bool dc_library_open(const char *path, dc_library *out)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        dc_say("cannot read '%s': %s", dc_shown(path).text, strerror(errno));
        return false;
    }
    dc_library library = {0};
    const char *problem = map_file(file, &library);
    close(file);
    if (problem) {
        dc_say("'%s' is not a shared library: %s", dc_shown(path).text, problem);
        dc_library_close(&library);
        return false;
    }
    *out = library;
    return true;
}

void dc_library_close(dc_library *library)
{
    if (library->bytes)
        munmap(library->bytes, library->size + 1);
}

bool dc_library_next_export(const dc_library *library, size_t *cursor, dc_symbol *out)
{
    const ElfW(Shdr) *table = library->sections, *end = table + library->section_count;
    while (table < end && table->sh_type != SHT_DYNSYM)
        table++;
    if (table == end || table->sh_link >= library->section_count)
        return false;
    uint64_t names = library->sections[table->sh_link].sh_offset;
    while (*cursor < table->sh_size / sizeof(ElfW(Sym))) {
        ElfW(Sym) symbol;
        memcpy(&symbol, library->bytes + table->sh_offset + (*cursor)++ * sizeof symbol,
               sizeof symbol);
        if (symbol.st_shndx == SHN_UNDEF || symbol.st_shndx == SHN_ABS ||
            !holds(library, names, symbol.st_name))
            continue;
        *out = (dc_symbol){library->bytes + names + symbol.st_name,
                           .is_variable = ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT,
                           .is_weak = ELF64_ST_BIND(symbol.st_info) != STB_GLOBAL};
        return true;
    }
    return false;
}

const char *dc_library_next_setting(const dc_library *library, const char *previous)
{
    static const char prefix[] = "KOKKOS", letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    for (size_t i = 0; i < library->section_count; i++) {
        const ElfW(Shdr) *section = &library->sections[i];
        if (section->sh_type != SHT_PROGBITS || !(section->sh_flags & SHF_ALLOC))
            continue;
        const char *at = library->bytes + section->sh_offset, *end = at + section->sh_size;
        if (previous && previous >= at)
            at = previous + 1;
        for (; at < end && (at = memmem(at, (size_t)(end - at), prefix, strlen(prefix))); at++)
            if (at[strspn(at, letters)] == '\0')
                return at;
    }
    return NULL;
}
