/* The entry point for libFuzzer and AFL++, in a program that has a tool's sources linked in. Kokkos
 * starts a tool once in a process, so each input is one more stretch of the same run. */
#include <dlfcn.h>
#include <stdlib.h>

#include "src/base/text/terminal.h"
#include "src/conform/cases/drive.h"
#include "src/conform/player/expand.h"
#include "src/conform/program/draw.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static dc_program program;

static void load_program(const char *words)
{
    static dc_expansion expansion;
    dc_expand_program(&program, words, false, &expansion);
    dc_player_load(&expansion.list, NULL);
}

static void finalize(void)
{
    dc_player_play(DC_PART_END, 1);
}

static dc_case *start(void)
{
    const char *arguments = getenv("KOKKOS_TOOLS_ARGS");
    char *words;
    dc_case *c = dc_case_new();
    if (!c || asprintf(&words, "./program %s", arguments ? arguments : "") < 0)
        abort();
    if (dc_player_bind(RTLD_DEFAULT) == 0) {
        dc_say("the tool's sources export no Kokkos callback");
        exit(2);
    }
    dc_program_start(&program, dc_release_newest(), DC_TYPE_SERIAL, DC_TYPE_SERIAL, 0);
    load_program(words);
    dc_player_play(DC_PART_START, 1);
    free(words);
    atexit(finalize);
    return c;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static dc_case *c;
    if (!c)
        c = start();
    dc_case_play(c, (dc_tape){data, size, 0});
    dc_program_draw(c, dc_release_newest(), DC_WITH_EVERYTHING & ~DC_WITH_THREADS, &program);
    load_program("");
    dc_player_play(DC_PART_ROUND, 1);
    return 0;
}
