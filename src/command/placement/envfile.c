/* A saved environment: its lines or records, and what to say of those that cannot be read. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/command/placement/envline.h"

static const char *const troubles[] = {
    [DC_ENV_NOT_ASSIGNMENT] = "this is not NAME=VALUE",
    [DC_ENV_NEEDS_SHELL] = "only a shell can work this value out; save the result with `env >FILE`",
    [DC_ENV_LAUNCH] = "a launcher's options are not read, and may change what a rank sees",
    [DC_ENV_UNCLOSED] = "a quote or brace is never closed",
    [DC_ENV_TOO_MANY] = "there are too many variables that bear on placement",
    [DC_ENV_BINARY] = "this is binary data, not a saved environment"};

/* Whether the line starts ranks or asks for GPUs, which changes what the ranks see. */
static bool is_launch(const char *line)
{
    static const char *const words[] = {"srun ",     "mpirun ", "mpiexec ",
                                        "flux run ", "jsrun ",  "torchrun "};
    size_t length = strcspn(line, "\n\"'"); /* what is quoted is only a value */
    if (line[strspn(line, DC_ENV_BLANKS)] == '#')
        return !strncmp(line, "#SBATCH", strlen("#SBATCH")) && memmem(line, length, "gpu", 3);
    for (size_t i = 0; i < DC_COUNT(words); i++) {
        const char *found = memmem(line, length, words[i], strlen(words[i]));
        if (found && (found == line || strchr(DC_ENV_BLANKS "/", found[-1])))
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
                      dc_env_trouble why)
{
    dc_unread_line unread = {.number = number, .why = troubles[why]};
    snprintf(unread.start, sizeof unread.start, "%.*s", (int)(end - line), line);
    bool is_fatal = why == DC_ENV_UNCLOSED || why == DC_ENV_TOO_MANY || why == DC_ENV_BINARY;
    if (is_fatal || (why != DC_ENV_LAUNCH && dc_env_mentions(line, end, dc_process_selects_gpu))) {
        reading->fatal = unread;
        return;
    }
    /* Half the places are kept for the lines that matter most. */
    reading->unread_count++;
    if (reading->named_count < (why == DC_ENV_LAUNCH ? DC_UNREAD_MAX : DC_UNREAD_MAX / 2))
        reading->named[reading->named_count++] = unread;
}

static void take_lines(dc_env_parser *p)
{
    for (size_t number = 1; *p->next && !p->reading.fatal.number;) {
        const char *line = p->next, *end = strchrnul(line, '\n');
        dc_env_trouble trouble = dc_env_take_line(p, end);
        p->next = strchrnul(p->next, '\n');
        if (trouble == DC_ENV_NOT_ASSIGNMENT && !p->reading.variables &&
            has_control_bytes(line, end))
            trouble = DC_ENV_BINARY;
        bool is_harmless = !trouble || (trouble == DC_ENV_NOT_ASSIGNMENT &&
                                        !dc_env_mentions(line, p->next, dc_process_selects_gpu));
        if (is_harmless && is_launch(line))
            pass_over(&p->reading, number, line, end, DC_ENV_LAUNCH);
        else if (trouble)
            pass_over(&p->reading, number, line, trouble == DC_ENV_UNCLOSED ? end : p->next,
                      trouble);
        p->next += *p->next == '\n';
        for (; line < p->next; line++)
            number += *line == '\n';
    }
}

/* `env -0` and /proc/PID/environ: every byte is meant. */
static void take_records(dc_env_parser *p, const char *end)
{
    for (size_t number = 1; p->next < end && !p->reading.fatal.number; number++) {
        const char *entry = p->next, *entry_end = strchr(entry, '\0');
        p->reading.variables += dc_env_is_variable(entry);
        if (!dc_environment_put(p->environment, entry))
            pass_over(&p->reading, number, entry, entry_end, DC_ENV_TOO_MANY);
        else if (!strchr(entry, '=') && entry[strspn(entry, "\r\n")])
            pass_over(&p->reading, number, entry, entry_end, DC_ENV_BINARY);
        p->next = entry_end + 1;
    }
}

dc_reading dc_environment_parse(const char *text, size_t size, dc_environment *out)
{
    char *word = malloc(size + 2);
    dc_env_parser p = {.next = text, .word = word, .environment = out};
    if (!word)
        p.reading.fatal = (dc_unread_line){.number = 1, .why = "there is no memory to read it"};
    else if (strlen(text) < size)
        take_records(&p, text + size);
    else
        take_lines(&p);
    free(word);
    return p.reading;
}
