#include "src/command/stack/frame.h"

#include <inttypes.h>

#include "ref/status.h"
#include "src/command/verdict/json.h"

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
