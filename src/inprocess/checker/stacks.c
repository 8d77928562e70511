#include "src/inprocess/checker/stacks.h"

#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <unwind.h>

#include "ref/check/map.h"
#include "src/base/text/hash.h"

#define SITES_MAX 2048
#define FRAMES_MAX 48 /* with the checker's own, and those of a vendor's callback */
#define RECENT_MAX 32

typedef struct {
    uint32_t count;
    uintptr_t addresses[FRAMES_MAX];
} frames;

/* Unwinding takes a microsecond for every few frames. A stack is known again, much sooner, by its
 * depth and by the return addresses that stand where they stood. */
typedef struct {
    const void *depth; /* NULL where return addresses are not kept just below each frame */
    uint64_t site;
    frames frames;
    const uintptr_t *places[FRAMES_MAX];
} recent_stack;

static frames sites[SITES_MAX];
static atomic_uint site_count;
static unsigned recorded_count;
static dc_map site_map;
static recent_stack recent[RECENT_MAX];
static unsigned recent_count;

__attribute__((no_sanitize("address", "thread"))) static bool holds(const uintptr_t *place,
                                                                    uintptr_t address)
{
    return *place == address;
}

static _Unwind_Reason_Code take_frame(struct _Unwind_Context *frame, void *context)
{
    recent_stack *stack = context;
    int was_interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(frame, &was_interrupted);
    if (address == 0)
        return _URC_END_OF_STACK;
    const uintptr_t *place = (const uintptr_t *)_Unwind_GetCFA(frame) - 1;
    if (was_interrupted || !holds(place, address))
        stack->depth = NULL;
    stack->places[stack->frames.count] = place;
    stack->frames.addresses[stack->frames.count++] = address;
    return stack->frames.count < FRAMES_MAX ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* Outwards, so that no place is read unless the frame before it is there. The first is our own. */
static bool is_on_stack(const recent_stack *stack)
{
    for (uint32_t i = 1; i < stack->frames.count; i++)
        if (!holds(stack->places[i], stack->frames.addresses[i]))
            return false;
    return true;
}

typedef struct {
    uintptr_t address;
    struct dl_phdr_info module; /* with no name if none holds the address */
    uintptr_t start, end;       /* of the segment */
} module_search;

static int find_module(struct dl_phdr_info *module, size_t size, void *context)
{
    module_search *search = context;
    (void)size;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        uintptr_t start = module->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && search->address - start < segment->p_memsz) {
            *search = (module_search){search->address, *module, start, start + segment->p_memsz};
            return 1;
        }
    }
    return 0;
}

static module_search module_of(uintptr_t address)
{
    module_search search = {.address = address};
    dl_iterate_phdr(find_module, &search);
    return search;
}

static module_search own_code;

__attribute__((constructor)) static void find_own_code(void)
{
    own_code = module_of((uintptr_t)dc_stacks_locate);
}

static uint64_t site_of(const frames *all)
{
    frames theirs = {0};
    for (uint32_t i = 0; i < all->count; i++)
        if (all->addresses[i] < own_code.start || all->addresses[i] >= own_code.end)
            theirs.addresses[theirs.count++] = all->addresses[i];
    size_t size = theirs.count * sizeof *theirs.addresses;
    uint64_t key = dc_hash_bytes(DC_HASH_START, theirs.addresses, size);
    int entry = dc_map_find(&site_map, key);
    if (entry == DC_NONE && site_count < SITES_MAX) {
        entry = dc_map_add(&site_map, key);
        sites[entry] = theirs;
        site_count++;
    }
    return (uint64_t)entry + 1;
}

__attribute__((noinline)) uint64_t dc_stacks_locate(void)
{
    const void *depth = __builtin_frame_address(0);
    for (unsigned i = 0; i < RECENT_MAX; i++)
        if (recent[i].depth == depth && is_on_stack(&recent[i]))
            return recent[i].site;
    recent_stack *stack = &recent[recent_count++ % RECENT_MAX];
    *stack = (recent_stack){.depth = depth};
    _Unwind_Backtrace(take_frame, stack);
    stack->site = site_of(&stack->frames);
    return stack->site;
}

static size_t padded(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

/* Notes are laid out as "Note Section" in the System V ABI has it. */
static bool find_build_id(const struct dl_phdr_info *module, char *hex, size_t size)
{
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        size_t alignment = segment->p_align == 8 ? 8 : 4;
        const unsigned char *notes = (const unsigned char *)(module->dlpi_addr + segment->p_vaddr);
        ElfW(Nhdr) note;
        for (size_t at = 0; segment->p_type == PT_NOTE && at + sizeof note <= segment->p_memsz;) {
            memcpy(&note, notes + at, sizeof note);
            const unsigned char *name = notes + at + sizeof note;
            size_t body = padded(at + sizeof note + note.n_namesz, alignment);
            at = padded(body + note.n_descsz, alignment);
            if (at > segment->p_memsz || note.n_type != NT_GNU_BUILD_ID || note.n_namesz != 4 ||
                memcmp(name, "GNU", 4) != 0 || 2 * (size_t)note.n_descsz >= size)
                continue;
            for (size_t byte = 0; byte < note.n_descsz; byte++)
                snprintf(hex + 2 * byte, 3, "%02x", notes[body + byte]);
            return note.n_descsz > 0;
        }
    }
    return false;
}

/* The loader has no name for the program, and a relative one for a library that was opened so. */
static const char *path_of(const struct dl_phdr_info *module, char path[PATH_MAX])
{
    if (*module->dlpi_name)
        return *module->dlpi_name != '/' && realpath(module->dlpi_name, path) ? path
                                                                              : module->dlpi_name;
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - 1);
    path[length > 0 ? length : 0] = '\0';
    return path;
}

static void record_frame(dc_records *records, uintptr_t address)
{
    struct dl_phdr_info module = module_of(address - 1).module;
    char buffer[PATH_MAX], build_id[129];
    const char *path = module.dlpi_name ? path_of(&module, buffer) : "";
    struct stat status;
    dc_record_open(records, NULL, '{');
    dc_record_word(records, "module", path);
    if (find_build_id(&module, build_id, sizeof build_id)) {
        dc_record_text(records, "build_id", build_id);
    } else if (stat(path, &status) == 0) {
        dc_record_count(records, "size", (uint64_t)status.st_size);
        dc_record_count(records, "mtime", (uint64_t)status.st_mtime);
    }
    dc_record_count(records, "offset", address - module.dlpi_addr);
    dc_record_close(records, '}');
}

void dc_stacks_record_new(dc_records *records)
{
    for (; recorded_count < site_count; recorded_count++) {
        const frames *site = &sites[recorded_count];
        dc_record_begin(records, "stack");
        dc_record_count(records, "site", recorded_count + 1);
        dc_record_open(records, "frames", '[');
        for (uint32_t i = 0; i < site->count; i++)
            record_frame(records, site->addresses[i]);
        dc_record_close(records, ']');
        dc_record_end(records);
    }
}

void dc_stacks_reset(void)
{
    site_count = recorded_count = 0;
    dc_map_clear(&site_map);
    memset(recent, 0, sizeof recent);
}

static _Unwind_Reason_Code look_for_signal(struct _Unwind_Context *frame, void *context)
{
    int *was_interrupted = context;
    _Unwind_GetIPInfo(frame, was_interrupted);
    return *was_interrupted ? _URC_END_OF_STACK : _URC_NO_REASON;
}

bool dc_stacks_in_signal_handler(void)
{
    int was_interrupted = 0;
    _Unwind_Backtrace(look_for_signal, &was_interrupted);
    return was_interrupted;
}
