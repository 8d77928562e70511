#include "src/command/stack/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "ref/status.h"
#include "src/command/stack/address_map.h"
#include "src/command/stack/function_name.h"

/* Of entries within entries. It also ends a loop of references in a damaged file. */
#define NESTING_MAX 128

#define EACH_CHILD(child, parent)                                                                  \
    for (int more_ = dwarf_child(parent, &(child)); more_ == 0;                                    \
         more_ = dwarf_siblingof(&(child), &(child)))

typedef struct unit {
    Dwarf_Die lines, entries; /* these differ under -gsplit-dwarf */
    dc_address_map functions; /* to their entries' offsets */
    dc_address_map parents;   /* of the entries passed in finding those, by address in memory */
    bool has_outer_functions, has_nested_functions;
    struct unit *next;
} unit;

struct dc_debug_info {
    Dwarf *dwarf;
    unit *units;
    dc_address_map unit_ranges; /* Clang writes no .debug_aranges */
};

static void add_ranges(Dwarf_Die *entry, uintptr_t value, dc_address_map *ranges)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;)
        dc_address_map_add(ranges, (dc_address_range){start, end, value});
}

dc_debug_info *dc_debug_info_open(Elf *elf)
{
    dc_debug_info *info = dc_memory_or_stop(calloc(1, sizeof *info));
    info->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    Dwarf_CU *each = NULL;
    Dwarf_Die root;
    while (info->dwarf && dwarf_get_units(info->dwarf, each, &each, NULL, NULL, &root, NULL) == 0) {
        unit *added = dc_memory_or_stop(malloc(sizeof *added));
        *added = (unit){.lines = root, .entries = root, .next = info->units};
        info->units = added;
        add_ranges(&root, (uintptr_t)added, &info->unit_ranges);
    }
    if (!info->unit_ranges.count) {
        dc_debug_info_close(info);
        return NULL;
    }
    dc_address_map_sort(&info->unit_ranges);
    return info;
}

void dc_debug_info_close(dc_debug_info *info)
{
    if (!info)
        return;
    for (unit *each = info->units, *next; each; each = next) {
        next = each->next;
        free(each->functions.items);
        free(each->parents.items);
        free(each);
    }
    dwarf_end(info->dwarf);
    free(info->unit_ranges.items);
    free(info);
}

static void index_functions(unit *in, Dwarf_Die *parent, bool nested_too, int depth)
{
    Dwarf_Die child;
    EACH_CHILD (child, parent) {
        int tag = dwarf_tag(&child);
        dc_address_map_add(&in->parents, (dc_address_range){(uintptr_t)child.addr, UINT64_MAX,
                                                            (uintptr_t)parent->addr});
        if (tag == DW_TAG_subprogram)
            add_ranges(&child, dwarf_dieoffset(&child), &in->functions);
        bool may_hold_functions =
            nested_too ? tag != DW_TAG_inlined_subroutine : tag == DW_TAG_namespace;
        if (may_hold_functions && depth < NESTING_MAX)
            index_functions(in, &child, nested_too, depth + 1);
    }
}

static const dc_address_range *index_and_find(unit *in, bool nested_too, uint64_t address)
{
    bool *is_indexed = nested_too ? &in->has_nested_functions : &in->has_outer_functions;
    if (!*is_indexed) {
        *is_indexed = true;
        in->functions.count = in->parents.count = 0;
        index_functions(in, &in->entries, nested_too, 0);
        dc_address_map_sort(&in->functions);
    }
    return dc_address_map_find(&in->functions, address);
}

/* Lambdas and Fortran's procedures lie inside other entries. Reading all of those is slow, so it
 * waits until an address needs it. */
static bool find_function(unit *in, uint64_t address, Dwarf_Die *out)
{
    uint8_t type;
    Dwarf_Die split;
    if (!in->has_outer_functions &&
        dwarf_cu_info(in->lines.cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
        type == DW_UT_skeleton && split.cu)
        in->entries = split;
    const dc_address_range *found = index_and_find(in, false, address);
    if (!found)
        found = index_and_find(in, true, address);
    return found && dwarf_offdie(dwarf_cu_getdwarf(in->entries.cu), found->value, out);
}

/* A definition may stand apart from its declaration, which is the one that lies in its scope. */
static Dwarf_Die declaration_of(Dwarf_Die entry)
{
    Dwarf_Attribute link;
    for (int depth = 0; depth < NESTING_MAX; depth++)
        if (!(dwarf_attr(&entry, DW_AT_abstract_origin, &link) ||
              dwarf_attr(&entry, DW_AT_specification, &link)) ||
            !dwarf_formref_die(&link, &entry))
            break;
    return entry;
}

/* An entry lies in the last child to begin before it. The index saves most of that search. */
static bool find_parent(const unit *in, Dwarf_Die entry, Dwarf_Die *out)
{
    Dwarf *dwarf = dwarf_cu_getdwarf(entry.cu);
    const dc_address_range *near = entry.cu == in->entries.cu
                                       ? dc_address_map_find(&in->parents, (uintptr_t)entry.addr)
                                       : NULL;
    if (near && near->start == (uintptr_t)entry.addr)
        return dwarf_die_addr_die(dwarf, (void *)near->value, out);
    if (!(near ? dwarf_die_addr_die(dwarf, (void *)near->start, out)
               : dwarf_diecu(&entry, out, NULL, NULL)))
        return false;
    for (;;) {
        Dwarf_Die child, holder = {0};
        EACH_CHILD (child, out) {
            if (child.addr == entry.addr)
                return true;
            if (child.addr > entry.addr)
                break;
            holder = child;
        }
        if (!holder.addr)
            return false;
        *out = holder;
    }
}

static void print_qualified(FILE *name, const unit *in, Dwarf_Die entry, int depth)
{
    Dwarf_Die scope;
    entry = declaration_of(entry);
    int tag = dwarf_tag(&entry);
    if (tag == DW_TAG_compile_unit || tag == DW_TAG_partial_unit || tag == DW_TAG_type_unit)
        return;
    if (depth < NESTING_MAX && find_parent(in, entry, &scope))
        print_qualified(name, in, scope, depth + 1);
    if (tag == DW_TAG_lexical_block)
        return;
    const char *own = dwarf_diename(&entry);
    fputs(own ? own : tag == DW_TAG_namespace ? "(anonymous namespace)" : "{lambda}", name);
    fputs(depth > 0 ? "::" : "", name);
}

/* GCC gives no linkage name to a function that other units cannot call. */
static char *name_of(const unit *in, Dwarf_Die *function)
{
    Dwarf_Attribute attribute;
    const char *symbol =
        dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
    char *name = symbol && !strncmp(symbol, "_Z", 2) ? dc_function_name_of_symbol(symbol) : NULL;
    if (name && strncmp(name, "_Z", 2))
        return name;
    free(name);

    char *qualified;
    size_t size;
    FILE *stream = dwarf_diename(function) ? open_memstream(&qualified, &size) : NULL;
    if (!stream)
        return NULL;
    print_qualified(stream, in, *function, 0);
    name = fclose(stream) == 0 ? dc_function_name_shorten(qualified) : NULL;
    free(qualified);
    return name;
}

static const char *source_path(unit *in, const char *file, dc_pool *pool)
{
    static const char bazel_root[] = "/proc/self/cwd/";
    Dwarf_Attribute attribute;
    const char *directory = dwarf_formstring(dwarf_attr(&in->lines, DW_AT_comp_dir, &attribute));
    if (!file)
        return NULL;
    char joined[PATH_MAX], resolved[PATH_MAX];
    bool is_whole = *file == '/' || !directory || *directory != '/';
    snprintf(joined, sizeof joined, "%s%s%s", is_whole ? "" : directory, is_whole ? "" : "/", file);
    if (!strncmp(joined, bazel_root, strlen(bazel_root)))
        return dc_pool_text(pool, joined + strlen(bazel_root));
    bool has_dots = *joined == '/' && (strstr(joined, "/../") || strstr(joined, "/./"));
    return dc_pool_text(pool, has_dots && realpath(joined, resolved) ? resolved : joined);
}

typedef struct {
    const char *file; /* as the unit spells it, or NULL */
    int64_t line;
} position;

static position position_of_address(unit *in, uint64_t address)
{
    Dwarf_Line *row = dwarf_getsrc_die(&in->lines, address);
    int line = 0;
    dwarf_lineno(row, &line);
    return (position){dwarf_linesrc(row, NULL, NULL), line};
}

/* Where the caller of an inlined function is. */
static position position_of_call(unit *in, Dwarf_Die *inlined)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line = 0;
    Dwarf_Files *files;
    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line);
    bool has_file = dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) == 0 &&
                    dwarf_getsrcfiles(&in->lines, &files, NULL) == 0;
    return (position){has_file ? dwarf_filesrc(files, file, NULL, NULL) : NULL, (int64_t)line};
}

static bool find_inlined(Dwarf_Die *parent, uint64_t address, int depth, Dwarf_Die *out)
{
    Dwarf_Die child;
    EACH_CHILD (child, parent) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_inlined_subroutine && dwarf_haspc(&child, address) == 1) {
            *out = child;
            return true;
        }
        bool is_block =
            tag == DW_TAG_lexical_block || tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
        if (is_block && depth < NESTING_MAX && find_inlined(&child, address, depth + 1, out))
            return true;
    }
    return false;
}

static dc_frame frame_at(unit *in, position at, dc_pool *pool)
{
    dc_frame frame = DC_FRAME_UNNAMED;
    frame.file = source_path(in, at.file, pool);
    frame.line = at.file && at.line > 0 ? at.line : DC_NONE;
    return frame;
}

/* Those of what is inlined into the function at that address, and then its own. */
static void add_frames(unit *in, Dwarf_Die *function, uint64_t address, int depth, dc_pool *pool,
                       dc_frames *frames)
{
    Dwarf_Die inlined;
    bool is_caller = depth < NESTING_MAX && find_inlined(function, address, 0, &inlined);
    if (is_caller)
        add_frames(in, &inlined, address, depth + 1, pool, frames);
    dc_frame frame = frame_at(
        in, is_caller ? position_of_call(in, &inlined) : position_of_address(in, address), pool);
    char *name = name_of(in, function);
    frame.function = dc_pool_text(pool, name);
    free(name);
    *DC_APPEND(*frames) = frame;
}

void dc_debug_info_frames(dc_debug_info *info, uint64_t address, dc_pool *pool, dc_frames *frames)
{
    const dc_address_range *range = dc_address_map_find(&info->unit_ranges, address);
    if (!range)
        return;
    unit *in = (unit *)range->value;
    Dwarf_Die function;
    if (find_function(in, address, &function))
        add_frames(in, &function, address, 0, pool, frames);
    else
        *DC_APPEND(*frames) = frame_at(in, position_of_address(in, address), pool);
}
