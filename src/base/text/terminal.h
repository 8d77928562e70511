/* Messages, colour and progress. A message loses every control character but the line feed, so pass
 * users' text through dc_shown(), which escapes that too and bounds its length. */
#ifndef DC_TERMINAL_H
#define DC_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

#include "src/base/text/format.h"

/* "devcheck: ...\n" on standard error, in one write so that ranks do not interleave. Thread-safe;
 * keeps errno, and neither allocates nor raises SIGPIPE or SIGXFSZ. */
DC_PRINTF(1) void dc_say(const char *format, ...);

/* The same with another descriptor and prefix. */
void dc_say_on(int descriptor, const char *prefix, const char *format, va_list arguments);

/* Writes all of `bytes`, with the same care for the process that it runs in. False, with errno
 * set, if it could not. */
bool dc_write_all(int descriptor, const char *bytes, size_t size);

/* Escapes whatever goes to the stream `stderr` from now on, for libraries that echo their input.
 * That ends colour and progress there. For the command only. */
void dc_terminal_filter_stderr(void);

typedef enum {
    DC_PLAIN,
    DC_RED,
    DC_YELLOW,
    DC_GREEN,
    DC_BOLD
} dc_style;

/* The escape sequence for a style; "" unless `stream` is a terminal and NO_COLOR is unset. */
const char *dc_styled(FILE *stream, dc_style style);

/* Redraws one line on standard error, ten times a second at most, and only on a terminal. For one
 * thread. */
DC_PRINTF(1) void dc_progress(const char *format, ...);
void dc_progress_clear(void);

#endif
