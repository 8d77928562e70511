#include "src/command/run/export.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ref/status.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"
#include "src/command/memory/pool.h"
#include "src/command/run/program.h"
#include "src/command/run/word.h"

typedef struct {
    char separator;
    /* Given a bare name, Open MPI 4 and 5 take a value with "=" for an entry of its own (PRRTE's
     * process_token() in schizo_ompi.c). NAME=VALUE is read rightly, but ends at a separator. */
    bool splits_values;
} list_syntax;

static const list_syntax commas = {',', false};

/* setenv() makes a new entry even for an equal value, so addresses tell which are ours. */
static char **inherited;
static size_t inherited_count;

void dc_export_begin(void)
{
    while (environ[inherited_count])
        inherited_count++;
    inherited = dc_memory_or_stop(calloc(inherited_count + 1, sizeof *inherited));
    memcpy(inherited, environ, inherited_count * sizeof *inherited);
}

static bool is_ours(const char *entry)
{
    for (size_t i = 0; i < inherited_count; i++)
        if (inherited[i] == entry)
            return dc_word_after(entry, "DEVCHECK_");
    return true;
}

/* How much of an entry goes in a list: its name, or all of it. */
static size_t listed_length(const char *entry, list_syntax syntax)
{
    size_t name = strcspn(entry, "=");
    if (!syntax.splits_values || !strchr(entry + name + 1, '='))
        return name;
    if (!strchr(entry, syntax.separator))
        return strlen(entry);
    dc_say("Open MPI cannot send %s to other nodes, since it has both = and %c; add `-x %.*s`",
           dc_shown(entry).text, syntax.separator, (int)name, entry);
    return 0;
}

/* `list`, which may be NULL, and then `ours`. */
static char *extended(const char *list, char *const *ours, list_syntax syntax)
{
    char *result = dc_word_format("%s", list ? list : "");
    for (; *ours; ours++) {
        int length = (int)listed_length(*ours, syntax);
        char *shorter = result;
        result = dc_word_format("%s%.*s%.*s", shorter, *shorter && length, &syntax.separator,
                                length, *ours);
        free(shorter);
    }
    return result;
}

/* Extends the list that follows `option`, as the next word or after "=". */
static bool extend_option(char **words, const char *option, char *const *ours, list_syntax syntax)
{
    bool found = false;
    for (char **word = words + 1; *word; word++) {
        const char *rest = dc_word_after(*word, option);
        if (rest && *rest == '=')
            dc_word_replace_from(word, rest + 1, extended(rest + 1, ours, syntax));
        else if (rest && !*rest && word[1])
            word[1] = extended(word[1], ours, syntax);
        else
            continue;
        found = true;
    }
    return found;
}

/* Open MPI sends other nodes only what it is asked to. Up to version 4 it refuses its public list
 * next to -x, which a script may well use, so there we fill the list that --tune files fill.
 * Version 5 always splits the list at semicolons. */
static void export_by_open_mpi(char **words, char *const *ours)
{
    static const char public_list[] = "OMPI_MCA_mca_base_env_list";
    static const char tune_list[] = "OMPI_MCA_mca_base_env_list_internal";
    const char *delimiter = getenv("OMPI_MCA_mca_base_env_list_delimiter");
    bool is_5 = dc_program_has_open_mpi_5(words);
    list_syntax syntax = {*(delimiter && *delimiter && !is_5 ? delimiter : ";"), true};
    if (extend_option(words, "mca_base_env_list", ours, syntax))
        return;
    if (getenv(public_list) || is_5)
        dc_word_export(public_list, extended(getenv(public_list), ours, syntax));
    else
        dc_word_export(tune_list, extended(getenv(tune_list), ours, (list_syntax){';', true}));
}

static bool slurm_holds_back(const char *choice)
{
    return choice && strcasecmp(choice, "ALL") && strncasecmp(choice, "ALL,", 4);
}

static char *slurm_list(const char *choice, char *const *ours)
{
    bool is_empty = !strcasecmp(choice, "NONE") || !strcasecmp(choice, "NIL");
    return extended(is_empty ? NULL : choice, ours, commas);
}

static bool is_named(const char *word, const char *name)
{
    return dc_word_after(basename(word), name) != NULL;
}

/* srun sends everything, unless it or the sbatch around it was given --export. */
static void export_by_slurm(char **words, char *const *ours)
{
    static const char *const variables[] = {"SLURM_EXPORT_ENV", "SRUN_EXPORT_ENV"};
    for (size_t i = 0; i < DC_COUNT(variables); i++) {
        const char *choice = getenv(variables[i]);
        if (slurm_holds_back(choice))
            dc_word_export(variables[i], slurm_list(choice, ours));
    }
    if (!is_named(words[0], "srun"))
        return;
    /* The options end at the first program, which may have an --export of its own. */
    for (char **word = words + 1; *word && !dc_program_exists(*word); word++) {
        bool follows = !strcmp(word[-1], "--export");
        const char *choice = follows ? *word : dc_word_after(*word, "--export=");
        if (slurm_holds_back(choice))
            dc_word_replace_from(word, choice, slurm_list(choice, ours));
    }
}

/* Hydra, PALS, Flux and jsrun send everything by default. */
void dc_export_to_other_nodes(char **words)
{
    size_t count = 0;
    while (environ[count])
        count++;
    char **ours = dc_memory_or_stop(calloc(count + 1, sizeof *ours)), **next = ours;
    for (char **entry = environ; *entry; entry++)
        if (is_ours(*entry))
            *next++ = *entry;

    export_by_open_mpi(words, ours);
    export_by_slurm(words, ours);
    if (is_named(words[0], "mpiexec") || is_named(words[0], "mpirun")) {
        extend_option(words, "-genvlist", ours, commas);
        extend_option(words, "-envlist", ours, commas);
    }
    free(ours);
    free(inherited);
}
