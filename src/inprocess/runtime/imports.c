#include "src/inprocess/runtime/imports.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "src/inprocess/runtime/aside.h"

#define LOADER_TIMEOUT_MS 200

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
    uintptr_t base, start, end, read_only_start, read_only_end;
    const Elf64_Sym *symbols;
    const char *strings;
    relocations tables[2];
} object;

typedef struct pending {
    object in;
    struct pending *next;
    char path[];
} pending;

typedef struct {
    dc_imports *imports;
    pending *first;
    unsigned long long loads;
    bool failed;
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
        if (segment->p_type == PT_LOAD) { /* which are in order of address */
            found.start = found.end ? found.start : start;
            found.end = start + segment->p_memsz;
        }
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
    if (is_read_only && mprotect(page, (size_t)getpagesize(), PROT_READ | PROT_WRITE) != 0)
        return false;
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    return !is_read_only || mprotect(page, (size_t)getpagesize(), PROT_READ) == 0;
}

static bool find_name(const dc_imports *imports, const object *in, const Elf64_Rela *entry,
                      size_t *index)
{
    const Elf64_Sym *symbol = &in->symbols[ELF64_R_SYM(entry->r_info)];
    if (!IS_CALL_SLOT(ELF64_R_TYPE(entry->r_info)) || symbol->st_shndx != SHN_UNDEF)
        return false;
    const char *name = in->strings + symbol->st_name;
    for (*index = 0; *index < imports->count; ++*index)
        if (*name == *imports->names[*index] && !strcmp(name, imports->names[*index]))
            return true;
    return false;
}

/* A fixed-position program that takes a function's address gives every object its own stub for it,
 * which jumps through the program's slot. */
static bool is_stub(void *function)
{
    Dl_info info;
    const Elf64_Sym *symbol = NULL;
    return dladdr1(function, &info, (void **)&symbol, RTLD_DL_SYMENT) && symbol &&
           symbol->st_shndx == SHN_UNDEF && info.dli_saddr == function;
}

/* As the loader would: among the global objects, and then among the importer's own. */
static void *look_up(void *importer, const char *name)
{
    void *function = dlsym(RTLD_DEFAULT, name);
    if (!function)
        function = dlsym(importer, name);
    return function && !is_stub(function) ? function : NULL;
}

static bool redirect_slot(const dc_imports *imports, const object *in, void *handle, uintptr_t at,
                          size_t index)
{
    void *now = __atomic_load_n((void **)at, __ATOMIC_RELAXED);
    if (!now) /* a weak import that nothing defines */
        return true;
    bool is_bound = (uintptr_t)now < in->start || (uintptr_t)now >= in->end;
    if (is_bound && is_stub(now))
        return true;
    void *target = is_bound ? now : look_up(handle, imports->names[index]);
    void *replacement = imports->replace(index, target, handle);
    return !replacement || replacement == now || write_slot(in, at, replacement);
}

/* With no handle it only looks: false if the object imports one of the names. */
static bool redirect_slots(const dc_imports *imports, const object *in, void *handle)
{
    for (const relocations *table = in->tables; table < in->tables + 2; table++) {
        for (size_t i = 0; table->entries && i < table->bytes / sizeof *table->entries; i++) {
            const Elf64_Rela *entry = &table->entries[i];
            size_t index;
            if (find_name(imports, in, entry, &index) &&
                !(handle && redirect_slot(imports, in, handle, in->base + entry->r_offset, index)))
                return false;
        }
    }
    return true;
}

static int note_object(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    pass *work = data;
    work->loads = info->dlpi_adds;
    object in = read_object(info);
    if (!in.symbols || !in.strings || redirect_slots(work->imports, &in, NULL))
        return 0;
    pending *note = malloc(sizeof *note + strlen(info->dlpi_name) + 1);
    if (!note) {
        work->failed = true;
        return 0;
    }
    *note = (pending){in, work->first};
    memcpy(note->path, info->dlpi_name, strlen(info->dlpi_name) + 1);
    work->first = note;
    return 0;
}

/* An object is listed before another thread has finished loading it, and writing to it then would
 * crash the loader. Opening it waits for that, and keeps it from being unloaded meanwhile. */
static bool redirect_object(const dc_imports *imports, const pending *note)
{
    void *handle = dlopen(*note->path ? note->path : NULL, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle)
        return true;
    struct link_map *map;
    bool is_same = dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 && map->l_addr == note->in.base;
    bool done = !is_same || redirect_slots(imports, &note->in, handle);
    dlclose(handle);
    return done;
}

static int count_loads(struct dl_phdr_info *info, size_t size, void *loads)
{
    (void)size;
    *(unsigned long long *)loads = info->dlpi_adds;
    return 1;
}

static bool are_stale(const dc_imports *imports)
{
    unsigned long long loads = 0;
    dl_iterate_phdr(count_loads, &loads);
    return loads != imports->loads_covered;
}

bool dc_imports_redirect(dc_imports *imports)
{
    if (!are_stale(imports) || atomic_exchange(&imports->is_busy, true))
        return true;
    pass work = {.imports = imports};
    dl_iterate_phdr(note_object, &work);
    for (pending *note = work.first, *next; note; note = next) {
        next = note->next;
        work.failed |= !redirect_object(imports, note);
        free(note);
    }
    if (!work.failed)
        imports->loads_covered = work.loads;
    imports->is_busy = false;
    return !work.failed;
}

static void redirect_aside(void *data)
{
    pass *work = data;
    work->failed = !dc_imports_redirect(work->imports);
}

bool dc_imports_catch_up(dc_imports *imports)
{
    pass work = {.imports = imports};
    if (!imports->is_busy && are_stale(imports))
        dc_aside_run(redirect_aside, &work, sizeof work, LOADER_TIMEOUT_MS);
    return !work.failed;
}
