#include "src/command/placement/envline.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

static bool name_passes(const char *name, dc_env_test *test)
{
    char entry[128];
    snprintf(entry, sizeof entry, "%.*s=", (int)strspn(name, NAME_LETTERS), name);
    return test(entry);
}

bool dc_env_mentions(const char *text, const char *end, dc_env_test *test)
{
    for (; text < end; text += strspn(text, NAME_LETTERS) + 1)
        if (isupper((unsigned char)*text) && name_passes(text, test))
            return true;
    return false;
}

/* Other text has assignments too, but an environment has names in capitals. */
bool dc_env_is_variable(const char *entry)
{
    size_t length = strspn(entry, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return (isupper((unsigned char)*entry) && entry[length] == '=') ||
           dc_process_affects_placement(entry);
}

static bool at_end(dc_env_parser *p)
{
    p->next += strspn(p->next, DC_ENV_BLANKS);
    return strchr("\n#", *p->next);
}

static bool take_keyword(dc_env_parser *p, const char *keyword)
{
    size_t length = strlen(keyword);
    if (strncmp(p->next, keyword, length) || !strspn(p->next + length, DC_ENV_BLANKS))
        return false;
    p->next += length + strspn(p->next + length, DC_ENV_BLANKS);
    return true;
}

/* Starts the word as "NAME=". */
static bool take_name(dc_env_parser *p)
{
    size_t length = strspn(p->next, NAME_LETTERS);
    p->word_end = mempcpy(p->word, p->next, length);
    *p->word_end++ = '=';
    p->next += length;
    return length > 0;
}

static dc_env_trouble store(dc_env_parser *p)
{
    *p->word_end = '\0';
    p->reading.variables += dc_env_is_variable(p->word);
    return dc_environment_put(p->environment, p->word) ? DC_ENV_READ : DC_ENV_TOO_MANY;
}

/* For a value that only a shell could work out. A prediction can do without most. */
static dc_env_trouble leave_unknown(dc_env_parser *p)
{
    if (name_passes(p->word, dc_process_selects_gpu))
        return DC_ENV_NEEDS_SHELL;
    p->reading.variables += dc_env_is_variable(p->word);
    dc_environment_unset(p->environment, p->word);
    return DC_ENV_READ;
}

/* After a backslash: `quote` is '"', '$' for $'...', or 0 outside quotes. */
static void take_escape(dc_env_parser *p, char quote)
{
    static const char letters[] = "ntr\\'\"", meanings[] = "\n\t\r\\'\"";
    char c = *p->next;
    const char *letter = strchr(letters, c);
    if (!c || (quote == '"' && !strchr("$`\"\\\n", c)) || (quote == '$' && !letter)) {
        *p->word_end++ = '\\';
        return;
    }
    p->next++;
    if (c != '\n')
        *p->word_end++ = (char)(quote == '$' ? meanings[letter - letters] : c);
}

/* One shell word, added to the name, and then stored. */
static dc_env_trouble take_value(dc_env_parser *p)
{
    char quote = 0;
    bool expands = false;
    while (*p->next && (quote || !strchr(" \t\n;", *p->next))) {
        char c = *p->next++;
        if (quote && c == (quote == '"' ? '"' : '\'')) {
            quote = 0;
        } else if (!quote && (c == '"' || c == '\'' || (c == '$' && *p->next == '\''))) {
            quote = c;
            p->next += c == '$';
        } else if (c == '\\' && quote != '\'') {
            take_escape(p, quote);
        } else {
            expands |= (c == '$' || c == '`') && (!quote || quote == '"');
            *p->word_end++ = c;
        }
    }
    if (quote)
        return DC_ENV_UNCLOSED;
    return expands ? leave_unknown(p) : store(p);
}

/* NAME=VALUE or a bare NAME, any number of times. */
static dc_env_trouble take_assignments(dc_env_parser *p)
{
    for (; !at_end(p); p->next += *p->next == ';') {
        if (*p->next == ';' || take_keyword(p, "export"))
            continue;
        if (!take_name(p))
            return DC_ENV_NOT_ASSIGNMENT;
        if (*p->next != '=') {
            if (!isalpha((unsigned char)*p->word) && *p->word != '_')
                return DC_ENV_NOT_ASSIGNMENT; /* as in `export NAME= 1` */
            continue;
        }
        p->next++;
        dc_env_trouble trouble = take_value(p);
        if (trouble)
            return trouble;
    }
    return DC_ENV_READ;
}

static dc_env_trouble take_unset(dc_env_parser *p)
{
    while (!at_end(p) && take_name(p))
        dc_environment_unset(p->environment, p->word);
    p->next += *p->next == ';';
    return at_end(p) ? DC_ENV_READ : DC_ENV_NOT_ASSIGNMENT;
}

static dc_env_trouble take_setenv(dc_env_parser *p)
{
    if (!take_name(p))
        return DC_ENV_NOT_ASSIGNMENT;
    p->next += strspn(p->next, DC_ENV_BLANKS);
    dc_env_trouble trouble = take_value(p);
    p->next += *p->next == ';';
    return trouble || at_end(p) ? trouble : DC_ENV_NOT_ASSIGNMENT;
}

/* The rest of the line, less a comment and the blanks or semicolon at its end. */
static dc_env_trouble take_raw_value(dc_env_parser *p, const char *end)
{
    const char *comment = p->next;
    while (comment < end && !(*comment == '#' && strchr(DC_ENV_BLANKS, comment[-1])))
        comment++;
    for (end = comment; end > p->next && strchr(DC_ENV_BLANKS ";", end[-1]);)
        end--;
    if (strcspn(p->next, "$`\n") < (size_t)(end - p->next))
        return leave_unknown(p);
    p->word_end = mempcpy(p->word_end, p->next, (size_t)(end - p->next));
    return store(p);
}

/* Whether the line is several assignments and nothing else, as in `A=1 B=2` or `A=1; export B=2`.
 */
static bool is_several(const char *word, const char *end)
{
    size_t count = 0;
    for (; word < end && *word != '#'; word += strspn(word, DC_ENV_BLANKS ";"), count++) {
        if (word[strspn(word, NAME_LETTERS)] != '=' && strncmp(word, "export ", strlen("export ")))
            return false;
        word += strcspn(word, DC_ENV_BLANKS ";\n");
    }
    return count > 1;
}

/* A raw value may start with a quote too, and then must not swallow the lines after it. */
static bool is_quoted(const char *value, const char *end)
{
    value += *value == '$';
    const char *closing = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
    return closing && (closing < end || strchr("\n", closing[1]));
}

static dc_env_trouble take_plain(dc_env_parser *p, const char *end)
{
    const char *start = p->next;
    /* `env` also prints names that no shell would take, such as a.b-c. */
    size_t length = strcspn(start, "= \t\n");
    if (length == 0 || start[length + strspn(start + length, DC_ENV_BLANKS)] != '=')
        return DC_ENV_NOT_ASSIGNMENT;
    if (strspn(start, NAME_LETTERS) < length)
        return dc_env_mentions(start, start + length, dc_process_selects_gpu)
                   ? DC_ENV_NOT_ASSIGNMENT
                   : DC_ENV_READ;
    take_name(p);
    p->next = strchr(p->next, '=') + 1;
    if (start[length] != '=')
        p->next += strspn(p->next, DC_ENV_BLANKS);

    bool matters = dc_env_mentions(start, end, dc_process_affects_placement);
    if (!is_quoted(p->next, end) &&
        !(name_passes(start, dc_process_selects_gpu) && strspn(p->next, "\"'")) &&
        !(matters && is_several(start, end)))
        return take_raw_value(p, end);
    dc_env_trouble trouble = take_value(p);
    if (!trouble)
        trouble = take_assignments(p);
    if (trouble && !dc_env_mentions(start, end, dc_process_selects_gpu)) {
        p->next = end;
        return DC_ENV_READ;
    }
    return trouble;
}

/* `env` prints "BASH_FUNC_f%%=() { ..." and `set` prints "f ()". */
static bool is_function(const char *line)
{
    const char *after = line + strcspn(line, "= \n");
    return !strncmp(after, "=() {", strlen("=() {")) || !strncmp(after, " ()", strlen(" ()"));
}

static dc_env_trouble skip_function(dc_env_parser *p, const char *end)
{
    const char *closing = end[-1] == '}' ? end - 1 : strstr(end, "\n}");
    if (!closing)
        return DC_ENV_UNCLOSED;
    p->next = closing + 1;
    return DC_ENV_READ;
}

dc_env_trouble dc_env_take_line(dc_env_parser *p, const char *end)
{
    if (at_end(p))
        return DC_ENV_READ;
    if (is_function(p->next))
        return skip_function(p, end);
    if (take_keyword(p, "setenv"))
        return take_setenv(p);
    if (take_keyword(p, "unset") || take_keyword(p, "unsetenv"))
        return take_unset(p);
    if (!take_keyword(p, "export") && !take_keyword(p, "declare") && !take_keyword(p, "typeset"))
        return take_plain(p, end);
    while (*p->next == '-') {
        p->next += strcspn(p->next, " \t\n");
        p->next += strspn(p->next, DC_ENV_BLANKS);
    }
    return take_assignments(p);
}
