#include "src/command/conform/junit.h"

#include "src/command/ci/junit.h"

bool dc_junit_save(const dc_verdict *verdict, const char *path)
{
    FILE *file = path ? dc_output_open(path) : NULL;
    if (!file)
        return !path;
    dc_junit_suite suite = {.name = dc_text_at(verdict->document, "tool"),
                            .classname = "devcheck.conform",
                            .groups = 1u << DC_GROUP_TOOL};
    dc_junit_write(verdict, &suite, file);
    return dc_output_close(file, path);
}
