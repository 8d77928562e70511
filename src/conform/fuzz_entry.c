/* The entry point for libFuzzer and AFL++, in a program that has a tool's sources linked in. Kokkos
 * starts a tool once in a process, so each input is one more stretch of the same run. */
#include <dlfcn.h>
#include <stdlib.h>

#include "src/base/text/terminal.h"
#include "src/command/conform/player.h"
#include "src/conform/cases/drive.h"
#include "src/conform/program/draw.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static dc_scenario scenario;

static dc_case *start(void)
{
    static dc_trace trace;
    dc_tool tool;
    dc_case *c = dc_case_new();
    if (!c || dc_tool_bind(RTLD_DEFAULT, &tool) == 0) {
        dc_say("%s", c ? "the tool's sources export no Kokkos callback" : "out of memory");
        exit(2);
    }
    dc_program_start(&scenario.program, dc_release_newest(), DC_TYPE_SERIAL, DC_TYPE_SERIAL, 0);
    dc_player_start(&tool, &scenario, getenv("KOKKOS_TOOLS_ARGS"), &trace);
    atexit(dc_player_finalize);
    return c;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static dc_case *c;
    if (!c)
        c = start();
    dc_case_play(c, (dc_tape){data, size, 0});
    dc_program_draw(c, dc_release_newest(), DC_WITH_EVERYTHING & ~DC_WITH_THREADS,
                    &scenario.program);
    for (size_t i = 0; i < scenario.program.count; i++)
        dc_player_step(i, 0);
    return 0;
}
