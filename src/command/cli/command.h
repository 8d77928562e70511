/* What the commands share. Each parses its own options with argp; bad usage prints a message that
 * names the value and exits with DC_EXIT_USAGE. */
#ifndef DC_COMMAND_H
#define DC_COMMAND_H

#include <argp.h>

#include "ref/release.h"
#include "src/command/verdict/verdict.h"

/* argv[0] is "devcheck NAME". */
#define DC_COMMAND(name, summary) dc_exit dc_command_##name(int argc, char **argv);
#include "src/command/cli/commands.def"
#undef DC_COMMAND

/* Options that several commands take. List them as children of a command's argp, and point
 * state->child_inputs[] at the right type on ARGP_KEY_INIT. */
extern const struct argp dc_json_option;      /* --json, into a const char * */
extern const struct argp dc_leniency_options; /* --strict, --allow, --require: a dc_leniency */
extern const struct argp dc_release_option;   /* --kokkos, into a dc_release; presets the newest */

/* Prints "devcheck: ..." and exits with DC_EXIT_USAGE. */
DC_PRINTF(1) _Noreturn void dc_refuse(const char *format, ...);

/* Each of these refuses what it cannot read; `what` names the option or operand. */
int64_t dc_read_integer(const char *what, const char *text, int64_t min, int64_t max);
size_t dc_read_choice(const char *what, const char *text, const char *const *choices, size_t count);
dc_rule dc_read_rule(const char *text);

/* The file or directory that an option writes to. If that was left out, the next word has taken its
 * place, so this refuses an option, a program, a library and a script. */
const char *dc_read_output_path(const char *option, const char *text);

/* Before argp_parse(), which would take a negative operand for an option. */
void dc_refuse_negative_operands(int argc, char **argv);

/* Where the text for a person goes: standard output, unless the JSON has taken it. Save files
 * before printing it, or a reader that leaves early, as `head` does, would lose them. */
FILE *dc_text_stream(const char *json_path);

#endif
