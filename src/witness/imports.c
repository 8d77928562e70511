#include "src/witness/imports.h"

#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__)
#define IS_CALL_SLOT(type) ((type) == R_X86_64_JUMP_SLOT || (type) == R_X86_64_GLOB_DAT)
#elif defined(__aarch64__)
#define IS_CALL_SLOT(type) ((type) == R_AARCH64_JUMP_SLOT || (type) == R_AARCH64_GLOB_DAT)
#elif defined(__powerpc64__)
#define IS_CALL_SLOT(type) ((type) == R_PPC64_JMP_SLOT || (type) == R_PPC64_GLOB_DAT)
#else
#error "name this processor's two relocations for imported functions"
#endif

typedef struct {
    const Elf64_Rela *entries;
    size_t bytes;
} relocations;

typedef struct {
    uintptr_t base, read_only_start, read_only_end;
    const Elf64_Sym *symbols;
    const char *strings;
    relocations tables[2];
} object;

typedef struct {
    const dc_hook *hooks;
    size_t count;
    bool started, failed;
} pass;

/* glibc makes the addresses in a dynamic section absolute, where it can write to it. */
static const void *address(const object *in, const Elf64_Dyn *entry)
{
    uintptr_t value = entry->d_un.d_ptr;
    return (const void *)(value < in->base ? in->base + value : value);
}

static void read_dynamic_section(object *into, const Elf64_Dyn *entry)
{
    for (; entry->d_tag != DT_NULL; entry++) {
        switch (entry->d_tag) {
        case DT_SYMTAB:
            into->symbols = address(into, entry);
            break;
        case DT_STRTAB:
            into->strings = address(into, entry);
            break;
        case DT_JMPREL:
        case DT_RELA:
            into->tables[entry->d_tag == DT_RELA].entries = address(into, entry);
            break;
        case DT_PLTRELSZ:
        case DT_RELASZ:
            into->tables[entry->d_tag == DT_RELASZ].bytes = entry->d_un.d_val;
            break;
        default:
            break;
        }
    }
}

static uintptr_t page_of(uintptr_t at)
{
    return at & ~((uintptr_t)getpagesize() - 1);
}

static object read_object(const struct dl_phdr_info *info)
{
    object found = {.base = info->dlpi_addr};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        uintptr_t start = found.base + segment->p_vaddr;
        if (segment->p_type == PT_DYNAMIC)
            read_dynamic_section(&found, (const Elf64_Dyn *)start);
        if (segment->p_type == PT_GNU_RELRO) {
            found.read_only_start = page_of(start);
            found.read_only_end = page_of(start + segment->p_memsz);
        }
    }
    return found;
}

static bool write_slot(const object *in, uintptr_t at, void *value)
{
    void **slot = (void **)at, *page = (void *)page_of(at);
    bool is_read_only = at >= in->read_only_start && at < in->read_only_end;
    if (*slot == value)
        return true;
    if (is_read_only && mprotect(page, (size_t)getpagesize(), PROT_READ | PROT_WRITE) != 0)
        return false;
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    return !is_read_only || mprotect(page, (size_t)getpagesize(), PROT_READ) == 0;
}

static void redirect_table(pass *work, const object *in, relocations table)
{
    for (size_t i = 0; table.entries && i < table.bytes / sizeof *table.entries; i++) {
        const Elf64_Rela *entry = &table.entries[i];
        const Elf64_Sym *symbol = &in->symbols[ELF64_R_SYM(entry->r_info)];
        if (!IS_CALL_SLOT(ELF64_R_TYPE(entry->r_info)) || symbol->st_shndx != SHN_UNDEF)
            continue;
        for (const dc_hook *hook = work->hooks; hook < work->hooks + work->count; hook++)
            if (*hook->original && !strcmp(hook->name, in->strings + symbol->st_name))
                work->failed |= !write_slot(in, in->base + entry->r_offset, hook->replacement);
    }
}

static int redirect_object(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    static unsigned long long loads_covered; /* the loader's lock, held here, guards it */
    pass *work = data;
    if (!work->started && info->dlpi_adds == loads_covered)
        return 1;
    work->started = true;
    loads_covered = info->dlpi_adds;
    object in = read_object(info);
    for (int i = 0; i < 2 && in.symbols && in.strings; i++)
        redirect_table(work, &in, in.tables[i]);
    return 0;
}

bool dc_imports_redirect(const dc_hook *hooks, size_t count)
{
    pass work = {.hooks = hooks, .count = count};
    dl_iterate_phdr(redirect_object, &work);
    return !work.failed;
}
