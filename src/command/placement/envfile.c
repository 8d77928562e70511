/* The grammar of a saved environment. `env` prints values raw and a shell quotes them, so a plain
 * line is taken raw unless it could only be a shell's. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ref/process.h"
#include "src/command/placement/environment.h"

#define BLANKS " \t"
#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

static const char not_assignment[] = "this is not NAME=VALUE";
static const char binary[] = "this is binary data, not a saved environment";
static const char launch[] = "a launcher's options are not read, and may change what a rank sees";
static const char unclosed[] = "a quote or brace is never closed";
static const char too_many[] = "there are too many variables that bear on placement";
static const char needs_shell[] =
    "only a shell can work this value out; save the result with `env >FILE`";

typedef struct {
    const char *next;
    char *word, *word_end; /* has room for the whole text */
    dc_environment *environment;
    dc_reading reading;
} parser;

/* Either of ref/process.h's tests of an entry. */
typedef bool entry_test(const char *entry);

static bool name_passes(const char *name, entry_test *test)
{
    char entry[128];
    snprintf(entry, sizeof entry, "%.*s=", (int)strspn(name, NAME_LETTERS), name);
    return test(entry);
}

static bool mentions(const char *text, const char *end, entry_test *test)
{
    for (; text < end; text += strspn(text, NAME_LETTERS) + 1)
        if (isupper((unsigned char)*text) && name_passes(text, test))
            return true;
    return false;
}

/* Other text has assignments too, but an environment has names in capitals. */
static bool looks_like_variable(const char *entry)
{
    size_t length = strspn(entry, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return isupper((unsigned char)*entry) && entry[length] == '=';
}

static bool at_end(parser *p)
{
    p->next += strspn(p->next, BLANKS);
    return strchr("\n#", *p->next);
}

static bool take_keyword(parser *p, const char *keyword)
{
    size_t length = strlen(keyword);
    if (strncmp(p->next, keyword, length) || !strspn(p->next + length, BLANKS))
        return false;
    p->next += length + strspn(p->next + length, BLANKS);
    return true;
}

/* Starts the word as "NAME=". */
static bool take_name(parser *p)
{
    size_t length = strspn(p->next, NAME_LETTERS);
    p->word_end = mempcpy(p->word, p->next, length);
    *p->word_end++ = '=';
    p->next += length;
    return length > 0;
}

static const char *store(parser *p)
{
    *p->word_end = '\0';
    p->reading.variables += looks_like_variable(p->word) || dc_process_affects_placement(p->word);
    return dc_environment_put(p->environment, p->word) ? NULL : too_many;
}

/* For a value that only a shell could work out. A prediction can do without most. */
static const char *leave_unknown(parser *p)
{
    if (name_passes(p->word, dc_process_selects_gpu))
        return needs_shell;
    p->reading.variables += looks_like_variable(p->word);
    dc_environment_unset(p->environment, p->word);
    return NULL;
}

/* After a backslash: `quote` is '"', '$' for $'...', or 0 outside quotes. */
static void take_escape(parser *p, char quote)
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
static const char *take_value(parser *p)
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
        return unclosed;
    return expands ? leave_unknown(p) : store(p);
}

/* NAME=VALUE or a bare NAME, any number of times. */
static const char *take_assignments(parser *p)
{
    for (; !at_end(p); p->next += *p->next == ';') {
        if (*p->next == ';' || take_keyword(p, "export"))
            continue;
        if (!take_name(p))
            return not_assignment;
        if (*p->next != '=') {
            if (!isalpha((unsigned char)*p->word) && *p->word != '_')
                return not_assignment; /* as in `export NAME= 1` */
            continue;
        }
        p->next++;
        const char *trouble = take_value(p);
        if (trouble)
            return trouble;
    }
    return NULL;
}

static const char *take_unset(parser *p)
{
    while (!at_end(p) && take_name(p))
        dc_environment_unset(p->environment, p->word);
    p->next += *p->next == ';';
    return at_end(p) ? NULL : not_assignment;
}

static const char *take_setenv(parser *p)
{
    if (!take_name(p))
        return not_assignment;
    p->next += strspn(p->next, BLANKS);
    const char *trouble = take_value(p);
    p->next += *p->next == ';';
    return trouble || at_end(p) ? trouble : not_assignment;
}

/* The rest of the line, less a comment and the blanks or semicolon at its end. */
static const char *take_raw_value(parser *p, const char *end)
{
    const char *comment = p->next;
    while (comment < end && !(*comment == '#' && strchr(BLANKS, comment[-1])))
        comment++;
    for (end = comment; end > p->next && strchr(BLANKS ";", end[-1]);)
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
    for (; word < end && *word != '#'; word += strspn(word, BLANKS ";"), count++) {
        if (word[strspn(word, NAME_LETTERS)] != '=' && strncmp(word, "export ", strlen("export ")))
            return false;
        word += strcspn(word, BLANKS ";\n");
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

static const char *take_plain(parser *p, const char *end)
{
    const char *start = p->next;
    /* `env` also prints names that no shell would take, such as a.b-c. */
    size_t length = strcspn(start, "= \t\n");
    if (length == 0 || start[length + strspn(start + length, BLANKS)] != '=')
        return not_assignment;
    if (strspn(start, NAME_LETTERS) < length)
        return mentions(start, start + length, dc_process_selects_gpu) ? not_assignment : NULL;
    take_name(p);
    p->next = strchr(p->next, '=') + 1;
    if (start[length] != '=')
        p->next += strspn(p->next, BLANKS);

    bool matters = mentions(start, end, dc_process_affects_placement);
    if (!is_quoted(p->next, end) &&
        !(name_passes(start, dc_process_selects_gpu) && strspn(p->next, "\"'")) &&
        !(matters && is_several(start, end)))
        return take_raw_value(p, end);
    const char *trouble = take_value(p);
    if (!trouble)
        trouble = take_assignments(p);
    if (trouble && !mentions(start, end, dc_process_selects_gpu)) {
        p->next = end;
        return NULL;
    }
    return trouble;
}

/* `env` prints "BASH_FUNC_f%%=() { ..." and `set` prints "f ()". */
static bool is_function(const char *line)
{
    const char *after = line + strcspn(line, "= \n");
    return !strncmp(after, "=() {", strlen("=() {")) || !strncmp(after, " ()", strlen(" ()"));
}

static const char *skip_function(parser *p, const char *end)
{
    const char *closing = end[-1] == '}' ? end - 1 : strstr(end, "\n}");
    if (!closing)
        return unclosed;
    p->next = closing + 1;
    return NULL;
}

static const char *take_line(parser *p, const char *end)
{
    if (at_end(p))
        return NULL;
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
        p->next += strspn(p->next, BLANKS);
    }
    return take_assignments(p);
}

/* Whether the line starts ranks or asks for GPUs, which changes what the ranks see. */
static bool is_launch(const char *line, const char *end)
{
    static const char *const words[] = {"srun ",     "mpirun ", "mpiexec ",
                                        "flux run ", "jsrun ",  "torchrun "};
    size_t length = (size_t)(end - line);
    if (line[strspn(line, BLANKS)] == '#')
        return !strncmp(line, "#SBATCH", strlen("#SBATCH")) && memmem(line, length, "gpu", 3);
    for (size_t i = 0; i < DC_COUNT(words); i++) {
        const char *found = memmem(line, length, words[i], strlen(words[i]));
        if (found && (found == line || strchr(BLANKS "/", found[-1])))
            return true;
    }
    return false;
}

static bool has_control_bytes(const char *line, const char *end)
{
    for (; line < end; line++)
        if (iscntrl((unsigned char)*line) && !strchr("\t\n\f\x1b", *line))
            return true;
    return false;
}

static void pass_over(dc_reading *reading, size_t number, const char *line, const char *end,
                      const char *why)
{
    dc_unread_line unread = {.number = number, .why = why};
    snprintf(unread.start, sizeof unread.start, "%.*s", (int)(end - line), line);
    bool is_fatal = why == unclosed || why == too_many || why == binary;
    if (is_fatal || (why != launch && mentions(line, end, dc_process_selects_gpu))) {
        reading->fatal = unread;
        return;
    }
    /* Half the places are kept for the lines that matter most. */
    reading->unread_count++;
    if (reading->named_count < (why == launch ? DC_UNREAD_MAX : DC_UNREAD_MAX / 2))
        reading->named[reading->named_count++] = unread;
}

static void take_lines(parser *p)
{
    for (size_t number = 1; *p->next && !p->reading.fatal.number;) {
        const char *line = p->next, *end = strchrnul(line, '\n'), *trouble = take_line(p, end);
        p->next = strchrnul(p->next, '\n');
        if (trouble == not_assignment && !p->reading.variables && has_control_bytes(line, end))
            trouble = binary;
        bool is_harmless = !trouble || (trouble == not_assignment &&
                                        !mentions(line, p->next, dc_process_selects_gpu));
        if (is_harmless && is_launch(line, end))
            pass_over(&p->reading, number, line, end, launch);
        else if (trouble)
            pass_over(&p->reading, number, line, trouble == unclosed ? end : p->next, trouble);
        p->next += *p->next == '\n';
        for (; line < p->next; line++)
            number += *line == '\n';
    }
}

/* `env -0` and /proc/PID/environ: every byte is meant. */
static void take_records(parser *p, const char *end)
{
    for (size_t number = 1; p->next < end && !p->reading.fatal.number; number++) {
        const char *entry = p->next, *entry_end = strchr(entry, '\0');
        p->reading.variables += looks_like_variable(entry) || dc_process_affects_placement(entry);
        if (!dc_environment_put(p->environment, entry))
            pass_over(&p->reading, number, entry, entry_end, too_many);
        else if (!strchr(entry, '=') && entry[strspn(entry, "\r\n")])
            pass_over(&p->reading, number, entry, entry_end, binary);
        p->next = entry_end + 1;
    }
}

dc_reading dc_environment_parse(const char *text, size_t size, dc_environment *out)
{
    char *word = malloc(size + 2);
    parser p = {.next = text, .word = word, .environment = out};
    if (!word)
        p.reading.fatal = (dc_unread_line){.number = 1, .why = "there is no memory to read it"};
    else if (strlen(text) < size)
        take_records(&p, text + size);
    else
        take_lines(&p);
    free(word);
    return p.reading;
}
