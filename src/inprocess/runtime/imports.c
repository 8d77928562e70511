#include "src/inprocess/runtime/imports.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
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

typedef struct pending {
    object in;
    struct pending *next;
    char path[];
} pending;

typedef struct {
    const dc_hook *hooks;
    size_t count;
    pending *first;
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

static bool is_redirected(const object *in, uintptr_t at, void *value)
{
    (void)in;
    return __atomic_load_n((void **)at, __ATOMIC_RELAXED) == value;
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

static const dc_hook *hook_for(const pass *work, const object *in, const Elf64_Rela *entry)
{
    const Elf64_Sym *symbol = &in->symbols[ELF64_R_SYM(entry->r_info)];
    if (!IS_CALL_SLOT(ELF64_R_TYPE(entry->r_info)) || symbol->st_shndx != SHN_UNDEF)
        return NULL;
    for (const dc_hook *hook = work->hooks; hook < work->hooks + work->count; hook++)
        if (*hook->original && !strcmp(hook->name, in->strings + symbol->st_name))
            return hook;
    return NULL;
}

/* Calls `visit` for each slot that should lead to a hook, until it returns false. */
static bool each_slot(const pass *work, const object *in,
                      bool (*visit)(const object *in, uintptr_t at, void *replacement))
{
    for (const relocations *table = in->tables; table < in->tables + 2; table++) {
        for (size_t i = 0; table->entries && i < table->bytes / sizeof *table->entries; i++) {
            const Elf64_Rela *entry = &table->entries[i];
            const dc_hook *hook = hook_for(work, in, entry);
            if (hook && !visit(in, in->base + entry->r_offset, hook->replacement))
                return false;
        }
    }
    return true;
}

static int note_object(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    static unsigned long long loads_covered; /* the loader's lock, held here, guards it */
    pass *work = data;
    if (!work->started && info->dlpi_adds == loads_covered)
        return 1;
    work->started = true;
    loads_covered = info->dlpi_adds;
    object in = read_object(info);
    if (!in.symbols || !in.strings || each_slot(work, &in, is_redirected))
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
static bool redirect(const pass *work, const pending *note)
{
    static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;
    void *handle = dlopen(*note->path ? note->path : NULL, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle)
        return true;
    struct link_map *map;
    bool done = true;
    if (dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 && map->l_addr == note->in.base) {
        pthread_mutex_lock(&writing);
        done = each_slot(work, &note->in, write_slot);
        pthread_mutex_unlock(&writing);
    }
    dlclose(handle);
    return done;
}

bool dc_imports_redirect(const dc_hook *hooks, size_t count)
{
    pass work = {.hooks = hooks, .count = count};
    dl_iterate_phdr(note_object, &work);
    for (pending *note = work.first, *next; note; note = next) {
        next = note->next;
        work.failed |= !redirect(&work, note);
        free(note);
    }
    return !work.failed;
}
