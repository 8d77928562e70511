/* One line of a saved environment. `env` prints values raw and a shell quotes them, so a plain line
 * is taken raw unless it could only be a shell's. For one thread. */
#ifndef DC_ENVLINE_H
#define DC_ENVLINE_H

#include "src/command/placement/environment.h"

#define DC_ENV_BLANKS " \t"

typedef struct {
    const char *next;
    char *word, *word_end; /* has room for the whole text */
    dc_environment *environment;
    dc_reading reading;
} dc_env_parser;

typedef enum {
    DC_ENV_READ,
    DC_ENV_NOT_ASSIGNMENT,
    DC_ENV_NEEDS_SHELL,
    DC_ENV_LAUNCH,
    DC_ENV_UNCLOSED,
    DC_ENV_TOO_MANY,
    DC_ENV_BINARY
} dc_env_trouble;

/* Takes in the line that ends at `end`, and more where a quote or a function goes on. */
dc_env_trouble dc_env_take_line(dc_env_parser *p, const char *end);

/* Either of ref/process.h's tests of an entry. */
typedef bool dc_env_test(const char *entry);

/* Whether a name in the text passes the test. */
bool dc_env_mentions(const char *text, const char *end, dc_env_test *test);

bool dc_env_is_variable(const char *entry);

#endif
