#include "src/command/stack/function_name.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define LAMBDA "{lambda}"
#define OPERATOR_SIGNS "<>=!+-*/%&|^~,"

/* Of the Itanium C++ ABI, whose header is C++ only. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

static bool starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '$')
        length++;
    return length;
}

static bool is_word(const char *text, const char *word)
{
    return starts_with(text, word) && word_length(text) == strlen(word);
}

/* A word, with its signs if it is "operator"; otherwise one character. */
static size_t token_length(const char *text)
{
    size_t length = word_length(text);
    if (!is_word(text, "operator"))
        return length ? length : 1;
    const char *rest = text + length;
    if (starts_with(rest, "()") || starts_with(rest, "[]"))
        return length + 2;
    return length + strspn(rest, OPERATOR_SIGNS);
}

/* Past the bracket that closes the one at `text`. Inside other brackets, < and > may be
 * comparisons, so they count only outside them. */
static const char *after_brackets(const char *text)
{
    int angles = 0, others = 0;
    do {
        others += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
        if (others == 0)
            angles += (*text == '<') - (*text == '>');
        text += token_length(text);
    } while (*text && (angles > 0 || others > 0));
    return text;
}

/* GCC's and Clang's spellings. */
static const char *after_lambda(const char *text)
{
    if (starts_with(text, "{lambda") || starts_with(text, "<lambda("))
        return after_brackets(text);
    return starts_with(text, "$_") ? text + word_length(text) : NULL;
}

/* What to leave out at `text`, or NULL. */
static const char *after_noise(const char *text)
{
    static const char anonymous[] = "(anonymous namespace)::";
    if (starts_with(text, anonymous))
        return text + strlen(anonymous);
    if (strchr("<([", *text))
        return after_brackets(text);
    if (*text != ' ')
        return NULL;
    if (is_word(text + 1, "const") || is_word(text + 1, "volatile") || text[1] == '&')
        return text + 1 + word_length(text + 1) + strspn(text + 1, "&");
    return text[1] == '<' || text[1] == '[' ? text + 1 : NULL;
}

char *dc_function_name_shorten(const char *name)
{
    /* "$_" is the spelling that grows most. */
    char *shortened = malloc(strlen(name) * strlen(LAMBDA) / 2 + 1), *end = shortened;
    if (!shortened)
        return NULL;
    for (const char *rest = name, *next; *rest; rest = next) {
        if ((next = after_lambda(rest))) {
            end = stpcpy(end, LAMBDA);
            next += starts_with(next, "::operator()") ? strlen("::operator()") : 0;
        } else if ((next = after_noise(rest))) {
            continue;
        } else if (*rest == ' ' || starts_with(rest, "* ")) {
            end = shortened; /* that was the return type */
            next = rest + 1;
        } else {
            bool is_named_operator = starts_with(rest, "operator ");
            next = rest + (is_named_operator ? strcspn(rest, "<(") : token_length(rest));
            end = mempcpy(end, rest, (size_t)(next - rest));
        }
    }
    *end = '\0';
    if (!*shortened)
        memcpy(shortened, name, strlen(name) + 1);
    return shortened;
}

char *dc_function_name_of_symbol(const char *symbol)
{
    char *bare = strndup(symbol, strcspn(symbol, ".@"));
    /* Anything else would be read as a type: "f" as float. */
    char *demangled =
        bare && starts_with(bare, "_Z") ? __cxa_demangle(bare, NULL, NULL, NULL) : NULL;
    if (!demangled)
        return bare;
    char *shortened = dc_function_name_shorten(demangled);
    free(demangled);
    free(bare);
    return shortened;
}
