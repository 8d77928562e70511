#include "src/command/run/prepare.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ref/setting.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"
#include "src/command/run/library.h"
#include "src/command/run/program.h"
#include "src/command/run/virtual.h"
#include "src/inprocess/runtime/virtual.h"

#define CHECKER "libdevcheck.so"
#define NEW_LIST "KOKKOS_TOOLS_LIBS"
#define OLD_LIST "KOKKOS_PROFILE_LIBRARY"

static DC_PRINTF(1) char *text_of(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        abort();
    return text;
}

static const char *after(const char *word, const char *prefix)
{
    return strncmp(word, prefix, strlen(prefix)) ? NULL : word + strlen(prefix);
}

/* `list`, which may be NULL, with the checker in front and nowhere else. Another installation's
 * would report each rank a second time, as a rival for its own GPU. */
static char *put_first(const char *checker, const char *list)
{
    char *result = text_of("%s", checker);
    for (size_t length; list && *list; list += length + (list[length] == ';')) {
        length = strcspn(list, ";");
        char *entry = text_of("%.*s", (int)length, list), *shorter = result;
        if (!dc_setting_is(dc_setting_trim(basename(entry)), CHECKER)) {
            result = text_of("%s;%s", shorter, entry);
            free(shorter);
        }
        free(entry);
    }
    return result;
}

static void set_and_free(const char *name, char *value)
{
    setenv(name, value, 1);
    free(value);
}

/* The list in a word such as the last of `app --kokkos-tools-libs=x`, `env NAME=x` or
 * `mpiexec -genv NAME x`. */
static const char *tools_in(char *const *words, char *const *word)
{
    static const char *const prefixes[] = {
        "--kokkos-tools-libs=", "--kokkos-tools-library=", (NEW_LIST "="), (OLD_LIST "=")};
    if (word - words > 2 && (!strcmp(word[-2], "-genv") || !strcmp(word[-2], "-env")) &&
        (!strcmp(word[-1], NEW_LIST) || !strcmp(word[-1], OLD_LIST)))
        return *word;
    const char *list = NULL;
    for (size_t i = 0; i < DC_COUNT(prefixes) && !list; i++)
        list = after(*word, prefixes[i]);
    return list;
}

static void replace_from(char **word, const char *from, char *replacement)
{
    *word = text_of("%.*s%s", (int)(from - *word), *word, replacement);
    free(replacement);
}

static bool load_tool(const char *checker, char **words)
{
    if (strchr(checker, ';')) {
        dc_say("Kokkos cannot load '%s', because of the semicolon; move the installation",
               dc_shown(checker).text);
        return false;
    }
    const char *new_list = getenv(NEW_LIST), *old_list = getenv(OLD_LIST);
    const char *theirs = new_list && *new_list ? new_list : old_list;
    if (old_list && *old_list && strcmp(old_list, theirs))
        dc_say(NEW_LIST " and " OLD_LIST " differ; using the first");
    for (char **word = words + 1; *word; word++) {
        const char *list = tools_in(words, word);
        if (list) {
            theirs = list;
            replace_from(word, list, put_first(checker, list));
        }
    }
    /* Kokkos stops if two places disagree, so all get one list. The old name is all that releases
     * before 3.7 read; later ones print a warning for it, on every rank. */
    char *list = put_first(checker, theirs);
    if (old_list || !dc_program_has_new_kokkos(words))
        setenv(OLD_LIST, list, 1);
    set_and_free(NEW_LIST, list);
    return true;
}

bool dc_prepare_checker(char **words)
{
    char *checker = dc_library_find("lib", "src/checker", CHECKER,
                                    "; move the whole installation, or link to the program");
    bool loaded = checker && load_tool(checker, words);
    free(checker);
    return loaded;
}

bool dc_prepare_virtual_gpus(unsigned count)
{
    char *library = dc_library_find("lib/devcheck", "src/inprocess/virtual", DC_VIRTUAL_LIBRARY,
                                    "; it is built only where the CUDA headers are found");
    if (library)
        *strrchr(library, '/') = '\0';
    const char *why_not = library ? dc_virtual_prepare(library, count) : NULL;
    if (why_not)
        dc_say("--virtual-gpus: %s", why_not);
    bool shown = library && !why_not;
    free(library);
    return shown;
}

/* `list`, which may be NULL, and then the names of the variables that ranks need. */
static char *with_our_names(const char *list, char separator)
{
    static const char *const prefixes[] = {"DEVCHECK_", (NEW_LIST "="), (OLD_LIST "="),
                                           "LD_PRELOAD=", "LD_LIBRARY_PATH="};
    size_t needed = getenv(DC_VIRTUAL_VARIABLE) ? DC_COUNT(prefixes) : DC_COUNT(prefixes) - 2;
    char *names = text_of("%s", list ? list : "");
    for (char **variable = environ; *variable; variable++) {
        for (size_t i = 0; i < needed; i++) {
            if (!after(*variable, prefixes[i]))
                continue;
            char *longer = text_of("%s%.*s%.*s", names, *names != '\0', &separator,
                                   (int)strcspn(*variable, "="), *variable);
            free(names);
            names = longer;
        }
    }
    return names;
}

/* Extends the list that follows `option`, as the next word or after "=". */
static bool extend_option(char **words, const char *option, char separator)
{
    bool found = false;
    for (char **word = words + 1; *word; word++) {
        const char *rest = after(*word, option);
        if (rest && *rest == '=')
            replace_from(word, rest + 1, with_our_names(rest + 1, separator));
        else if (rest && !*rest && word[1])
            word[1] = with_our_names(word[1], separator);
        else
            continue;
        found = true;
    }
    return found;
}

/* Open MPI sends other nodes only what it is asked to. Up to version 4 it refuses its public list
 * next to -x, which a script may well use, so there we fill the list that --tune files fill. */
static void export_by_open_mpi(char **words)
{
    static const char public_list[] = "OMPI_MCA_mca_base_env_list";
    static const char tune_list[] = "OMPI_MCA_mca_base_env_list_internal";
    const char *delimiter = getenv("OMPI_MCA_mca_base_env_list_delimiter");
    char separator = *(delimiter && *delimiter ? delimiter : ";");
    if (extend_option(words, "mca_base_env_list", separator))
        return;
    if (getenv(public_list) || dc_program_has_open_mpi_5(words))
        set_and_free(public_list, with_our_names(getenv(public_list), separator));
    else
        set_and_free(tune_list, with_our_names(getenv(tune_list), ';'));
}

static bool slurm_holds_back(const char *choice)
{
    return choice && strcasecmp(choice, "ALL") && strncasecmp(choice, "ALL,", 4);
}

static char *slurm_list(const char *choice)
{
    return with_our_names(strcasecmp(choice, "NONE") && strcasecmp(choice, "NIL") ? choice : NULL,
                          ',');
}

/* srun sends everything, unless it or the sbatch around it was given --export. */
static void export_by_slurm(char **words)
{
    static const char *const variables[] = {"SLURM_EXPORT_ENV", "SRUN_EXPORT_ENV"};
    for (size_t i = 0; i < DC_COUNT(variables); i++) {
        const char *choice = getenv(variables[i]);
        if (slurm_holds_back(choice))
            set_and_free(variables[i], slurm_list(choice));
    }
    /* The options end at the first program, which may have an --export of its own. */
    for (char **word = words + 1; *word && !dc_is_program(*word); word++) {
        bool follows = !strcmp(word[-1], "--export");
        const char *choice = follows ? *word : after(*word, "--export=");
        if (slurm_holds_back(choice))
            replace_from(word, choice, slurm_list(choice));
    }
}

static bool is_named(const char *word, const char *name)
{
    return after(basename(word), name) != NULL;
}

/* Hydra, PALS, Flux and jsrun send everything by default. */
void dc_prepare_launchers(char **words)
{
    export_by_open_mpi(words);
    export_by_slurm(is_named(words[0], "srun") ? words : (char *[]){"", NULL});
    if (is_named(words[0], "mpiexec") || is_named(words[0], "mpirun")) {
        extend_option(words, "-genvlist", ',');
        extend_option(words, "-envlist", ',');
    }
}
