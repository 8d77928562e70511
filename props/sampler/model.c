#include "props/sampler/model.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void model_draws(bool macos, unsigned seed, size_t count, long *out)
{
    long x = seed;
    srand(seed);
    for (size_t i = 0; i < count; i++) {
        if (macos) { /* by Schrage's method, which needs no wide product */
            x = x ? x : 123459876;
            x = 16807 * (x % 127773) - 2836 * (x / 127773);
            x += x < 0 ? 2147483647 : 0;
        }
        out[i] = macos ? x : rand();
    }
}

bool model_takes(long draw, double percent)
{
    return percent == 100 || (double)draw / 2147483647.0 < percent / 100.0;
}

/* A copy to free. */
static char *trimmed(const char *text, bool drop_percent_sign)
{
    char *copy = strdup(text + strspn(text, " \t\r\n"));
    for (size_t n = strlen(copy); n > 0; copy[--n] = '\0') {
        if (drop_percent_sign && copy[n - 1] == '%')
            drop_percent_sign = false;
        else if (!strchr(" \t\r\n", copy[n - 1]))
            break;
    }
    return copy;
}

static bool is_made_of(const char *text, const char *characters)
{
    return *text && !text[strspn(text, characters)];
}

bool model_is_word(const char *text, const char *word)
{
    char *copy = trimmed(text, false);
    bool same = !strcasecmp(copy, word);
    free(copy);
    return same;
}

bool model_integer(const char *text, long long *out)
{
    char *copy = trimmed(text, false), *end;
    errno = 0;
    *out = strtoll(copy, &end, strpbrk(copy, "xX") ? 16 : 10);
    bool whole = is_made_of(copy, "+-0123456789abcdefABCDEFxX") && !*end && !errno;
    free(copy);
    return whole && *out != LLONG_MIN;
}

bool model_switch(const char *text, bool *out)
{
    long long number = 0;
    bool yes =
        model_is_word(text, "on") || model_is_word(text, "true") || model_is_word(text, "yes");
    bool no = model_is_word(text, "off") || model_is_word(text, "false") ||
              model_is_word(text, "no") || model_is_word(text, "");
    bool numeric = model_integer(text, &number);
    *out = yes || (numeric && number);
    return yes || no || numeric;
}

bool model_percent(const char *text, double *out)
{
    long long whole;
    if (model_integer(text, &whole) && whole >= 0 && whole <= 100) {
        *out = (double)whole;
        return true;
    }
    char *copy = trimmed(text, true), *comma = strchr(copy, ','), *end;
    if (comma)
        *comma = '.';
    *out = strtod(copy, &end);
    bool readable = is_made_of(copy, "+-0123456789.eE") && !*end;
    char *point = strchr(copy, '.'), *power = strpbrk(copy, "eE");
    double places = point ? (double)strspn(point + 1, "0123456789") : 0;
    double shift = (power ? strtod(power + 1, NULL) : 0) - places;
    free(copy);
    return readable && shift >= -300 && shift <= 300;
}
