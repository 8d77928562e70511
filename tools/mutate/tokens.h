/* Enough of a C lexer to mutate code that clang-format has laid out. */
#ifndef DC_TOKENS_H
#define DC_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_PUNCTUATION
} token_kind;

typedef struct {
    token_kind kind;
    const char *start;
    int length, line;
} token;

/* The tokens of `text` without comments and directives, but with the bodies of macros. There is a
 * TOKEN_END after them and two before them; free the result less 2. */
token *tokenize(const char *text);

bool token_is(const token *t, const char *spelling);

/* `spellings` has a space before and after each. */
bool token_among(const token *t, const char *spellings);

/* The token that closes the bracket at `t`; `t` itself if it opens none. */
const token *closing(const token *t);

const token *semicolon_after(const token *t);

#endif
