#include "src/command/stack/stack.h"

#include <search.h>
#include <string.h>

#include "ref/status.h"
#include "src/command/stack/binary.h"
#include "src/command/stack/frame.h"
#include "src/command/verdict/json.h"

/* A suite may have thousands of programs, and each that is open holds a descriptor and memory. */
#define OPEN_MAX 32

typedef struct {
    dc_binary_identity identity;
    dc_binary *binary;
    const char *why_not;
    uint64_t last_use;
} open_module;

typedef struct {
    json_t *address, *frames;
} named_address;

typedef struct {
    open_module modules[OPEN_MAX];
    uint64_t uses;
    void *named; /* a tree of named_address, which owns the strings of the modules' identities */
} namer;

static dc_binary_identity identity_of(const json_t *address)
{
    const char *path = dc_text_at(address, "module"), *build_id = dc_text_at(address, "build_id");
    return (dc_binary_identity){path ? path : "", build_id && *build_id ? build_id : NULL,
                                dc_number_at(address, "size"), dc_number_at(address, "mtime")};
}

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_identities(dc_binary_identity a, dc_binary_identity b)
{
    int order = strcmp(a.path, b.path);
    order = order ? order : strcmp(a.build_id ? a.build_id : "", b.build_id ? b.build_id : "");
    order = order ? order : compare_numbers(a.size, b.size);
    return order ? order : compare_numbers(a.mtime, b.mtime);
}

static int compare_addresses(const void *first, const void *second)
{
    const json_t *a = ((const named_address *)first)->address;
    const json_t *b = ((const named_address *)second)->address;
    int order = compare_numbers(dc_number_at(a, "offset"), dc_number_at(b, "offset"));
    return order ? order : compare_identities(identity_of(a), identity_of(b));
}

static open_module *module_of(namer *names, dc_binary_identity identity)
{
    open_module *oldest = names->modules;
    for (open_module *each = names->modules; each < names->modules + OPEN_MAX; each++) {
        if (each->last_use && compare_identities(each->identity, identity) == 0) {
            each->last_use = ++names->uses;
            return each;
        }
        oldest = each->last_use < oldest->last_use ? each : oldest;
    }
    dc_binary_close(oldest->binary);
    *oldest = (open_module){identity, NULL, "the address is in no file", ++names->uses};
    if (*identity.path)
        oldest->binary = dc_binary_open(&identity, &oldest->why_not);
    return oldest;
}

static json_t *look_up(namer *names, const json_t *address)
{
    const open_module *module = module_of(names, identity_of(address));
    int64_t offset = dc_number_at(address, "offset");
    /* A return address may already belong to the next line. */
    json_t *frames = module->binary ? dc_binary_frames(module->binary, (uint64_t)offset - 1)
                                    : json_pack("[{s:n, s:n, s:n}]", "function", "file", "line");
    size_t i;
    json_t *frame;
    json_array_foreach (frames, i, frame) {
        json_object_set_new(frame, "module", dc_json_text(dc_text_at(address, "module")));
        json_object_set_new(frame, "offset", dc_json_number(offset));
        if (!dc_text_at(frame, "file"))
            json_object_set_new(frame, "note",
                                json_string(!module->binary ? module->why_not
                                            : dc_text_at(frame, "function")
                                                ? "built without -g"
                                                : "the file is stripped"));
    }
    return frames;
}

static json_t *frames_at(namer *names, json_t *address)
{
    named_address **known =
        tfind(&(named_address){address, NULL}, &names->named, compare_addresses);
    if (known)
        return (*known)->frames;
    named_address *added = malloc(sizeof *added);
    if (!added)
        return NULL;
    *added = (named_address){json_incref(address), look_up(names, address)};
    tsearch(added, &names->named, compare_addresses);
    return added->frames;
}

static void free_named_address(void *item)
{
    named_address *named = item;
    json_decref(named->address);
    json_decref(named->frames);
    free(named);
}

static json_t *call_site_of(const json_t *stack)
{
    size_t i;
    json_t *each;
    json_array_foreach (stack, i, each)
        if (dc_stack_is_users(each))
            return each;
    return json_null();
}

static void name_stack(namer *names, json_t *finding)
{
    size_t i;
    json_t *address, *stack = json_array();
    json_array_foreach (json_object_get(finding, "stack"), i, address) {
        json_array_extend(stack, frames_at(names, address));
        const char *outermost =
            dc_text_at(json_array_get(stack, json_array_size(stack) - 1), "function");
        if (outermost && !strcmp(outermost, "main"))
            break;
    }
    json_object_set_new(finding, "stack", stack);
    json_object_set(finding, "site", call_site_of(stack));
}

void dc_stack_name(json_t *findings)
{
    namer names = {0};
    size_t i;
    json_t *finding;
    json_array_foreach (findings, i, finding) {
        if (json_is_array(json_object_get(finding, "stack"))) {
            dc_progress("naming the stack of finding %zu of %zu", i + 1, json_array_size(findings));
            name_stack(&names, finding);
        }
    }
    dc_progress_clear();
    for (i = 0; i < OPEN_MAX; i++)
        dc_binary_close(names.modules[i].binary);
    tdestroy(names.named, free_named_address);
}
