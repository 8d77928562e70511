#include <stdlib.h>
#include <string.h>

#include "src/base/text/escape.h"
#include "src/base/text/suggest.h"
#include "src/base/text/version.h"
#include "src/command/cli/command.h"
#include "src/command/memory/pool.h"

typedef struct {
    const char *name;
    char *title;
    const char *summary;
    dc_exit (*run)(int argc, char **argv);
} command;

static const command commands[] = {
#define DC_COMMAND(name, summary) {#name, "devcheck " #name, summary, dc_command_##name},
#include "src/command/cli/commands.def"
};

static void print_help(FILE *stream)
{
    fputs("Usage: devcheck COMMAND [OPTION...]\n"
          "Checks which GPU a job's ranks, and a Kokkos program's kernels, really use.\n\n",
          stream);
    for (size_t i = 0; i < DC_COUNT(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].summary);
    fputs("\n`devcheck COMMAND --help` gives a command's options.\n\n"
          "Example:\n  devcheck run -- mpirun -n 4 ./app\n\n"
          "Exit status: 0 checked, no error; 1 an error found; 2 bad usage or input;\n"
          "3 nothing could be checked; 4 the checked program failed.\n",
          stream);
}

static const command *find_command(const char *name)
{
    dc_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < DC_COUNT(commands); i++) {
        if (!strcmp(name, commands[i].name))
            return &commands[i];
        dc_suggest(&suggestion, commands[i].name);
    }
    if (suggestion.best)
        dc_refuse("there is no command '%s'; did you mean '%s'?", dc_shown(name).text,
                  suggestion.best);
    dc_refuse("there is no command '%s'; `devcheck --help` lists them", dc_shown(name).text);
}

/* Jansson would drop what it cannot store, and a finding lost must not read as a pass. */
static void *allocate_or_stop(size_t size)
{
    return dc_memory_or_stop(malloc(size));
}

static dc_exit dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return DC_EXIT_USAGE;
    }
    if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V")) {
        printf("devcheck " DC_OWN_VERSION "\nKnows Kokkos %s to %s.\n",
               dc_release_spell(dc_release_series(0)->first).text,
               dc_release_spell(dc_release_newest().version).text);
        return DC_EXIT_CLEAN;
    }
    if (!strcmp(argv[1], "help") || !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")) {
        if (argc > 2) {
            const command *asked = find_command(argv[2]);
            return asked->run(2, (char *[]){asked->title, "--help", NULL});
        }
        print_help(stdout);
        return DC_EXIT_CLEAN;
    }
    const command *chosen = find_command(argv[1]);
    argv[1] = chosen->title;
    if (argc > 2 && !strcmp(argv[2], "-h"))
        argv[2] = "--help"; /* argp's own short form is -? */
    return chosen->run(argc - 1, argv + 1);
}

int main(int argc, char **argv)
{
    argp_err_exit_status = DC_EXIT_USAGE;
    /* argp echoes an option that it does not know. */
    for (int i = 1; i < argc; i++)
        if (!dc_escape_is_plain(argv[i]))
            dc_terminal_filter_stderr();
    json_set_alloc_funcs(allocate_or_stop, free);
    dc_exit status = dispatch(argc, argv);
    return dc_output_close(stdout, "standard output") ? (int)status : DC_EXIT_USAGE;
}
