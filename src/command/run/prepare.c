#include "src/command/run/prepare.h"

#include <stdlib.h>
#include <string.h>

#include "ref/setting.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"
#include "src/command/run/injection.h"
#include "src/command/run/library.h"
#include "src/command/run/program.h"
#include "src/command/run/virtual.h"
#include "src/command/run/word.h"
#include "src/inprocess/runtime/virtual.h"

#define CHECKER "libdevcheck.so"
#define SAMPLER "libdevcheck_sampler.so"
#define NEW_LIST "KOKKOS_TOOLS_LIBS"
#define OLD_LIST "KOKKOS_PROFILE_LIBRARY"

/* `list`, which may be NULL, with a tool of ours in front and nowhere else. Another installation's
 * checker would report each rank a second time, as a rival for its own GPU. */
static char *put_first(const char *tool, const char *list)
{
    char *result = dc_word_format("%s", tool);
    for (size_t length; list && *list; list += length + (list[length] == ';')) {
        length = strcspn(list, ";");
        char *entry = dc_word_format("%.*s", (int)length, list), *shorter = result;
        if (!dc_setting_is(dc_setting_trim(basename(entry)), basename(tool))) {
            result = dc_word_format("%s;%s", shorter, entry);
            free(shorter);
        }
        free(entry);
    }
    return result;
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
        list = dc_word_after(*word, prefixes[i]);
    return list;
}

static bool load_tool(const char *tool, char **words)
{
    if (strchr(tool, ';')) {
        dc_say("Kokkos cannot load '%s', because of the semicolon; move the installation",
               dc_shown(tool).text);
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
            dc_word_replace_from(word, list, put_first(tool, list));
        }
    }
    /* Kokkos stops if two places disagree, so all get one list. The old name is all that releases
     * before 3.7 read; later ones print a warning for it, on every rank. */
    char *list = put_first(tool, theirs);
    if (old_list || !dc_program_has_new_kokkos(words))
        setenv(OLD_LIST, list, 1);
    dc_word_export(NEW_LIST, list);
    return true;
}

bool dc_prepare_checker(char **words)
{
    char *checker = dc_library_find("lib", "src/checker", CHECKER,
                                    "; move the whole installation, or link to the program");
    bool loaded = checker && load_tool(checker, words);
    const char *witness = getenv("DEVCHECK_WITNESS");
    if (loaded && !(witness && dc_setting_is(dc_setting_trim(witness), "off")))
        dc_injection_prepare(checker, words);
    free(checker);
    return loaded;
}

bool dc_prepare_sampler(char **words, const char *percent)
{
    setenv("KOKKOS_TOOLS_SAMPLER_PROB", percent, 1);
    setenv("DEVCHECK_SAMPLER_CLOCK", "gpu", 0);
    setenv("DEVCHECK_SAMPLER_PER_LABEL", "on", 0); /* or a rare, long kernel would have no time */
    char *sampler = dc_library_find("lib", "src/sampler", SAMPLER,
                                    "; move the whole installation, or link to the program");
    bool loaded = sampler && load_tool(sampler, words);
    free(sampler);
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
