#include "src/base/text/terminal.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "src/base/text/escape.h"

static bool write_until_done(int descriptor, const char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t written = write(descriptor, bytes, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

bool dc_write_all(int descriptor, const char *bytes, size_t size)
{
    /* A closed pipe or a file size limit must not kill the application that we are loaded into. */
    sigset_t fatal, before;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &before);
    bool done = write_until_done(descriptor, bytes, size);
    int cause = errno;
    if (!done && (cause == EPIPE || cause == EFBIG))
        sigtimedwait(&fatal, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return done;
}

static void escape_but_for_lines(const char **text, char out[DC_ESCAPE_MAX])
{
    bool ends_line = **text == '\n';
    dc_escape_next(DC_FOR_TERMINAL, text, out);
    if (ends_line)
        memcpy(out, "\n", sizeof "\n");
}

void dc_say_on(int descriptor, const char *prefix, const char *format, va_list arguments)
{
    int callers_errno = errno;
    char raw[2048] = "", line[sizeof raw + DC_ESCAPE_MAX];
    DC_APPEND_TO(raw, "%s", prefix);
    dc_append_list(raw, sizeof raw, format, arguments);
    size_t length = 0;
    for (const char *rest = raw; *rest && length < sizeof raw - 1; length += strlen(line + length))
        escape_but_for_lines(&rest, line + length);
    line[length] = '\n';
    dc_write_all(descriptor, line, length + 1);
    errno = callers_errno;
}

void dc_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    dc_say_on(STDERR_FILENO, "devcheck: ", format, arguments);
    va_end(arguments);
}

static ssize_t write_escaped(void *stream, const char *bytes, size_t size)
{
    char *text = strndup(bytes, size), piece[DC_ESCAPE_MAX];
    for (const char *rest = text; rest && *rest; fputs(piece, stream))
        escape_but_for_lines(&rest, piece);
    free(text);
    return (ssize_t)size;
}

void dc_terminal_filter_stderr(void)
{
    static FILE *filter;
    if (!filter &&
        (filter = fopencookie(stderr, "w", (cookie_io_functions_t){.write = write_escaped}))) {
        setlinebuf(filter);
        stderr = filter;
    }
}

static bool is_terminal(FILE *stream)
{
    const char *term = getenv("TERM");
    return isatty(fileno(stream)) && !(term && !strcmp(term, "dumb"));
}

const char *dc_styled(FILE *stream, dc_style style)
{
    static const char *const sequences[] = {"\033[0m", "\033[1;31m", "\033[1;33m", "\033[1;32m",
                                            "\033[1m"};
    const char *no_colour = getenv("NO_COLOR");
    return (no_colour && *no_colour) || !is_terminal(stream) ? "" : sequences[style];
}

static long long drawn_at_tenth;
static bool drawn;

void dc_progress(const char *format, ...)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long long tenth = now.tv_sec * 10LL + now.tv_nsec / 100000000;
    if (tenth == drawn_at_tenth)
        return;
    drawn_at_tenth = tenth;
    if (!is_terminal(stderr))
        return;
    char line[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\r%s\033[K", line);
    drawn = true;
}

void dc_progress_clear(void)
{
    if (drawn)
        fputs("\r\033[K", stderr);
    drawn = false;
}
