#include "src/command/stack/frame.h"

#include <inttypes.h>

#include "ref/status.h"
#include "src/command/verdict/json.h"

static json_t *frame_json(const dc_frame *frame, const dc_stack_address *address)
{
    json_t *named = json_pack("{s:o, s:o, s:o}", "function", dc_json_text(frame->function), "file",
                              dc_json_text(frame->file), "line", dc_json_number(frame->line));
    if (frame->function && frame->offset != DC_NONE)
        json_object_set_new(named, "function_offset", json_integer(frame->offset));
    json_object_set_new(named, "module", dc_json_text(frame->module));
    json_object_set_new(named, "offset", dc_json_number(address->offset));
    if (address->note)
        json_object_set_new(named, "note", json_string(address->note));
    return named;
}

void dc_stack_add_keys(const dc_stack *stack, json_t *finding)
{
    json_t *frames = json_array();
    for (size_t i = 0; i < stack->depth; i++)
        json_array_append_new(frames, frame_json(&stack->frames[i], &stack->addresses[i]));
    json_object_set_new(finding, "stack", frames);
    const dc_frame *site = dc_frame_call_site(stack->frames, stack->depth);
    json_object_set(finding, "site",
                    site ? json_array_get(frames, (size_t)(site - stack->frames)) : json_null());
}

dc_frame dc_stack_frame(const json_t *frame)
{
    const char *function = dc_text_at(frame, "function");
    return (dc_frame){function, dc_text_at(frame, "file"), dc_number_at(frame, "line"),
                      dc_text_at(frame, "module"),
                      dc_number_at(frame, function ? "function_offset" : "offset")};
}

bool dc_stack_is_users(const json_t *named)
{
    dc_frame frame = dc_stack_frame(named);
    return dc_frame_call_site(&frame, 1) != NULL;
}

json_t *dc_stack_spell(const json_t *named)
{
    dc_frame frame = dc_stack_frame(named);
    const char *function = frame.function ? frame.function : "", *at = frame.function ? " at " : "";
    if (frame.file && frame.line != DC_NONE)
        return dc_json_format("%s%s%s:%" PRId64, function, at, frame.file, frame.line);
    if (frame.file)
        return dc_json_format("%s%s%s", function, at, frame.file);
    const char *note = dc_text_at(named, "note");
    return dc_json_format("%s%s%s+0x%" PRIx64 "%s%s%s", function, at,
                          frame.module ? frame.module : "", (uint64_t)dc_number_at(named, "offset"),
                          note ? " (" : "", note ? note : "", note ? ")" : "");
}
