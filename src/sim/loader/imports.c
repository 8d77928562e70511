#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/sim/loader/loader.h"
#include "src/sim/model/process.h"

/* Each unknown call needs a function of its own, since a function is not told its name. */
#define TRAPS 256
#define FOUR(X, n) X(n##0) X(n##1) X(n##2) X(n##3)
#define SIXTEEN(X, n) FOUR(X, n##0) FOUR(X, n##1) FOUR(X, n##2) FOUR(X, n##3)
#define SIXTY_FOUR(X, n) SIXTEEN(X, n##0) SIXTEEN(X, n##1) SIXTEEN(X, n##2) SIXTEEN(X, n##3)
#define EACH_TRAP(X) SIXTY_FOUR(X, 0) SIXTY_FOUR(X, 1) SIXTY_FOUR(X, 2) SIXTY_FOUR(X, 3)

static char trapped_names[TRAPS][128];
static void (*const traps[TRAPS])(void);

static _Noreturn void stop_in(void (*trap)(void))
{
    int i = 0;
    while (traps[i] != trap)
        i++;
    sim_stop_for_call(trapped_names[i]);
}

/* clang-format off */
#define DEFINE_TRAP(n) static void trap_##n(void) { stop_in(trap_##n); }
#define LIST_TRAP(n) trap_##n,
EACH_TRAP(DEFINE_TRAP)
static void (*const traps[TRAPS])(void) = {EACH_TRAP(LIST_TRAP)};
/* clang-format on */

static uintptr_t trap_for(const char *name)
{
    int i = 0;
    while (i < TRAPS - 1 && *trapped_names[i] && strcmp(trapped_names[i], name) != 0)
        i++;
    snprintf(trapped_names[i], sizeof *trapped_names, "%s",
             i < TRAPS - 1 ? name : "one of very many calls");
    return (uintptr_t)traps[i];
}

static uintptr_t dynamic_value(const struct link_map *object, Elf64_Sxword tag)
{
    for (const Elf64_Dyn *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The loader has made some of these absolute. */
static const void *dynamic_table(const struct link_map *object, Elf64_Sxword tag)
{
    uintptr_t value = dynamic_value(object, tag);
    return (const void *)(value && value < object->l_addr ? object->l_addr + value : value);
}

static const char *needed(const struct link_map *object, const char *stem)
{
    const char *strings = dynamic_table(object, DT_STRTAB);
    for (const Elf64_Dyn *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED && sim_loader_is_library(strings + entry->d_un.d_val, stem))
            return strings + entry->d_un.d_val;
    return NULL;
}

/* The library that the symbol's version comes from, or NULL if it has none. */
static const char *provider(const struct link_map *object, size_t symbol)
{
    const Elf64_Half *versions = dynamic_table(object, DT_VERSYM);
    const char *at = versions ? dynamic_table(object, DT_VERNEED) : NULL;
    while (at) {
        const Elf64_Verneed *file = (const Elf64_Verneed *)at;
        const Elf64_Vernaux *version = (const Elf64_Vernaux *)(at + file->vn_aux);
        for (int i = 0; i < file->vn_cnt; i++) {
            if (version->vna_other == (versions[symbol] & 0x7fff))
                return (const char *)dynamic_table(object, DT_STRTAB) + file->vn_file;
            version = (const Elf64_Vernaux *)((const char *)version + version->vna_next);
        }
        at = file->vn_next ? at + file->vn_next : NULL;
    }
    return NULL;
}

static bool starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

/* The driver's symbols have no versions, so only the name tells. */
static bool is_of_driver(const char *name)
{
    static const char *const families[] = {
        "cuArray",     "cuCheckpoint", "cuCoredump", "cuCtx",      "cuDev",
        "cuEvent",     "cuFunc",       "cuGraph",    "cuGreenCtx", "cuKernel",
        "cuLaunch",    "cuLibrary",    "cuLogs",     "cuMem",      "cuModule",
        "cuMulticast", "cuOccupancy",  "cuPointer",  "cuStream",   "cuTensorMap",
    };
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        if (starts_with(name, families[i]))
            return true;
    return false;
}

static bool defines(const char *file, const char *name)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff);
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type != SHT_DYNSYM)
            continue;
        const Elf64_Sym *symbols = (const Elf64_Sym *)(file + table->sh_offset);
        const char *strings = file + sections[table->sh_link].sh_offset;
        for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
            if (symbols[i].st_shndx != SHN_UNDEF && !strcmp(strings + symbols[i].st_name, name))
                return true;
    }
    return false;
}

/* Makes the symbol a local one whose address is the trap's, which the loader then never looks up.
 * /proc/self/mem can write to the read-only table. */
static void bind_to_trap(const struct link_map *object, const Elf64_Sym *symbol, const char *name)
{
    Elf64_Sym bound = {.st_name = symbol->st_name,
                       .st_info = ELF64_ST_INFO(STB_LOCAL, STT_FUNC),
                       .st_other = STV_HIDDEN,
                       .st_shndx = 1,
                       .st_value = trap_for(name) - object->l_addr};
    int memory = open("/proc/self/mem", O_WRONLY | O_CLOEXEC);
    if (pwrite(memory, &bound, sizeof bound, (off_t)(uintptr_t)symbol) != sizeof bound)
        sim_stop_for_call(name);
    close(memory);
}

/* `stand_in` is the whole file of the one for `library`, or NULL if there is none. */
static void check_relocations(const struct link_map *object, Elf64_Sxword table, Elf64_Sxword size,
                              const char *library, const char *stand_in)
{
    const Elf64_Rela *relocations = dynamic_table(object, table);
    const Elf64_Sym *symbols = dynamic_table(object, DT_SYMTAB);
    const char *strings = dynamic_table(object, DT_STRTAB);
    bool is_driver = sim_loader_is_library(library, "libcuda");
    for (size_t i = 0, count = dynamic_value(object, size) / sizeof *relocations; i < count; i++) {
        size_t index = ELF64_R_SYM(relocations[i].r_info);
        const Elf64_Sym *symbol = &symbols[index];
        if (symbol->st_shndx != SHN_UNDEF || ELF64_ST_BIND(symbol->st_info) != STB_GLOBAL)
            continue;
        const char *name = strings + symbol->st_name, *from = provider(object, index);
        if (from ? strcmp(from, library) != 0 : !is_driver || !is_of_driver(name))
            continue;
        if (stand_in && !defines(stand_in, name))
            bind_to_trap(object, symbol, name);
        else if (!stand_in && (!*object->l_name || strstr(name, "RegisterFatBinary")))
            sim_stop_for_library(library);
    }
}

static void check_library(const struct link_map *object, const char *library)
{
    char path[PATH_MAX];
    struct stat status = {0};
    char *stand_in = NULL;
    int file = sim_loader_stand_in(library, path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file >= 0) {
        fstat(file, &status);
        stand_in = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
        close(file);
    }
    if (stand_in == MAP_FAILED)
        return;
    check_relocations(object, DT_JMPREL, DT_PLTRELSZ, library, stand_in);
    check_relocations(object, DT_RELA, DT_RELASZ, library, stand_in);
    if (stand_in)
        munmap(stand_in, (size_t)status.st_size);
}

void sim_loader_check_imports(const struct link_map *object)
{
    static const char *const stems[] = {"libcudart", "libamdhip64", "libcuda", "libcupti"};
    for (size_t i = 0; i < sizeof stems / sizeof *stems; i++) {
        const char *library = needed(object, stems[i]);
        if (library)
            check_library(object, library);
    }
}
