#include "src/command/stack/namer.h"

#include <string.h>

#include "src/command/memory/table.h"
#include "src/command/stack/binary.h"
#include "src/command/verdict/json.h"

/* A suite may have thousands of programs, and each that is open holds a descriptor and memory. */
#define OPEN_MAX 32

typedef struct {
    dc_binary_identity identity;
    dc_binary *binary;
    const char *why_not;
    uint64_t last_use;
} open_module;

/* Its texts are the namer's own, so its bytes serve as a key. */
typedef struct {
    dc_binary_identity module;
    int64_t offset;
} return_address;

struct dc_stack_namer {
    dc_pool *pool;
    open_module modules[OPEN_MAX];
    uint64_t uses;
    dc_table texts;
    dc_table named; /* from a return_address to the dc_stack of the frames at it */
};

dc_stack_namer *dc_stack_namer_new(dc_pool *pool)
{
    dc_stack_namer *namer = dc_memory_or_stop(calloc(1, sizeof *namer));
    namer->pool = pool;
    return namer;
}

void dc_stack_namer_free(dc_stack_namer *namer)
{
    for (size_t i = 0; i < OPEN_MAX; i++)
        dc_binary_close(namer->modules[i].binary);
    dc_table_free(&namer->texts);
    dc_table_free(&namer->named);
    free(namer);
}

static return_address read_address(dc_stack_namer *namer, const json_t *stored)
{
    const char *build_id = dc_text_or_empty(stored, "build_id");
    return (return_address){{dc_table_text(&namer->texts, dc_text_at(stored, "module")),
                             dc_table_text(&namer->texts, *build_id ? build_id : NULL),
                             dc_number_at(stored, "size"), dc_number_at(stored, "mtime")},
                            dc_number_at(stored, "offset")};
}

static const open_module *module_of(dc_stack_namer *namer, const dc_binary_identity *identity)
{
    open_module *oldest = namer->modules;
    DC_EACH_OF (each, namer->modules, OPEN_MAX) {
        if (each->last_use && !memcmp(&each->identity, identity, sizeof *identity)) {
            each->last_use = ++namer->uses;
            return each;
        }
        oldest = each->last_use < oldest->last_use ? each : oldest;
    }
    dc_binary_close(oldest->binary);
    *oldest = (open_module){*identity, NULL, "the address is in no file", ++namer->uses};
    if (identity->path && *identity->path)
        oldest->binary = dc_binary_open(identity, &oldest->why_not);
    return oldest;
}

static const char *why_no_file(const open_module *module, const dc_frame *frame)
{
    if (frame->file)
        return NULL;
    if (!module->binary)
        return module->why_not;
    return frame->function ? "built without -g" : "the file is stripped";
}

static dc_stack look_up(dc_stack_namer *namer, const return_address *address)
{
    const open_module *module = module_of(namer, &address->module);
    dc_frames frames = {0};
    /* A return address may already belong to the next line. */
    if (module->binary)
        dc_binary_frames(module->binary, (uint64_t)address->offset - 1, namer->pool, &frames);
    else
        *DC_APPEND(frames) = DC_FRAME_UNNAMED;
    dc_stack_address *addresses = dc_pool_take(namer->pool, frames.count, sizeof *addresses);
    DC_EACH (frame, frames) {
        frame->module = dc_pool_text(namer->pool, address->module.path);
        if (!frame->function)
            frame->offset = address->offset;
        addresses[frame - frames.items] =
            (dc_stack_address){address->offset, why_no_file(module, frame)};
    }
    dc_stack named = {dc_pool_copy(namer->pool, frames.items, frames.count, sizeof(dc_frame)),
                      addresses, frames.count};
    free(frames.items);
    return named;
}

static const dc_stack *frames_at(dc_stack_namer *namer, return_address address)
{
    dc_table_entry *entry = dc_table_at(&namer->named, &address, sizeof address);
    if (!entry->value) {
        dc_stack named = look_up(namer, &address);
        entry->value = dc_pool_copy(namer->pool, &named, 1, sizeof named);
    }
    return entry->value;
}

dc_stack dc_stack_name(dc_stack_namer *namer, const char *stored)
{
    dc_frames frames = {0};
    DC_LIST(dc_stack_address) addresses = {0};
    size_t i;
    json_t *address, *list = json_loads(stored, 0, NULL);
    json_array_foreach (list, i, address) {
        const dc_stack *named = frames_at(namer, read_address(namer, address));
        for (size_t j = 0; j < named->depth; j++) {
            *DC_APPEND(frames) = named->frames[j];
            *DC_APPEND(addresses) = named->addresses[j];
        }
        if (!dc_job_compare_texts(named->frames[named->depth - 1].function, "main"))
            break;
    }
    dc_stack stack = {
        dc_pool_copy(namer->pool, frames.items, frames.count, sizeof(dc_frame)),
        dc_pool_copy(namer->pool, addresses.items, frames.count, sizeof(dc_stack_address)),
        frames.count};
    json_decref(list);
    free(frames.items);
    free(addresses.items);
    return stack;
}
