#include "src/command/ci/test_names.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "src/base/system/ctest.h"
#include "src/base/text/hash.h"
#include "src/command/ci/ctest_list.h"
#include "src/command/verdict/json.h"

static const json_t *property_of(const json_t *test, const char *name)
{
    size_t i;
    const json_t *property;
    json_array_foreach (json_object_get(test, "properties"), i, property)
        if (dc_text_at(property, "name") && !strcmp(dc_text_at(property, "name"), name))
            return json_object_get(property, "value");
    return NULL;
}

/* A script's interpreter stands before its command, and `env` or `numactl` leaves only the end of
 * its own. */
static bool end_alike(const json_t *a, const json_t *b)
{
    size_t left_in_a = json_array_size(a), left_in_b = json_array_size(b);
    if (!left_in_a || !left_in_b)
        return false;
    while (left_in_a > 0 && left_in_b > 0)
        if (!json_equal(json_array_get(a, --left_in_a), json_array_get(b, --left_in_b)))
            return false;
    return true;
}

static bool had_variable(const json_t *record, const char *variable)
{
    size_t i;
    const json_t *hash;
    json_array_foreach (json_object_get(record, "variables"), i, hash)
        if (json_integer_value(hash) == dc_ctest_hash(variable))
            return true;
    /* The record leaves out what ctest itself had, which it mostly had from us. */
    for (char **ours = environ; *ours; ours++)
        if (!strcmp(*ours, variable))
            return true;
    return false;
}

/* How many of the NAME=VALUE among `words` the process had, less those that it lacked. */
static int variables_in_common(const json_t *record, const json_t *words, size_t count)
{
    int common = 0;
    for (size_t i = 0; i < count; i++) {
        const char *word = json_string_value(json_array_get(words, i));
        const char *equals = word ? strchr(word, '=') : NULL;
        if (!equals)
            continue;
        /* ENVIRONMENT_MODIFICATION spells it NAME=set:VALUE. */
        const char *value = equals + (strncmp(equals, "=set:", 5) ? 1 : 5);
        json_t *variable = dc_json_format("%.*s=%s", (int)(equals - word), word, value);
        common += had_variable(record, json_string_value(variable)) ? 1 : -1;
        json_decref(variable);
    }
    return common;
}

static bool ran_in(const json_t *record, const char *directory)
{
    char resolved[PATH_MAX];
    const char *recorded = dc_text_at(record, "working_directory");
    return directory && recorded && realpath(directory, resolved) && !strcmp(resolved, recorded);
}

/* Tests may share a command, and differ in their variables or only in their directory. */
static int likeness(const json_t *record, const json_t *test)
{
    const json_t *ran = json_object_get(record, "command"),
                 *listed = json_object_get(test, "command");
    const json_t *set = property_of(test, "ENVIRONMENT"),
                 *changed = property_of(test, "ENVIRONMENT_MODIFICATION");
    size_t words_before = json_array_size(listed) > json_array_size(ran)
                              ? json_array_size(listed) - json_array_size(ran)
                              : 0;
    int variables = variables_in_common(record, set, json_array_size(set)) +
                    variables_in_common(record, changed, json_array_size(changed)) +
                    variables_in_common(record, listed, words_before);
    return 4 * variables +
           2 * ran_in(record, json_string_value(property_of(test, "WORKING_DIRECTORY"))) +
           json_equal(ran, listed);
}

static json_t *join(const json_t *words, const char *separator)
{
    char *text = NULL;
    size_t i, size;
    const json_t *word;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    json_array_foreach (words, i, word)
        if (json_is_string(word))
            fprintf(stream, "%s%s", i ? separator : "", json_string_value(word));
    fclose(stream);
    json_t *joined = dc_json_text(text);
    free(text);
    return joined;
}

/* NULL if no test fits; "a or b" if nothing tells those two apart. */
static json_t *name_among(const json_t *tests, const json_t *record)
{
    size_t i;
    int best = INT_MIN;
    json_t *test, *names = json_array();
    json_array_foreach (tests, i, test) {
        if (!end_alike(json_object_get(record, "command"), json_object_get(test, "command")))
            continue;
        int score = likeness(record, test);
        if (score > best)
            json_array_clear(names);
        if (score >= best) {
            best = score;
            json_array_append(names, json_object_get(test, "name"));
        }
    }
    json_t *name = json_array_size(names) ? join(names, " or ") : NULL;
    json_decref(names);
    return name;
}

/* CTest is asked once for each build tree. */
static json_t *ask(dc_test_names *names, const json_t *record)
{
    const char *program = dc_text_at(record, "program"), *tree = dc_text_at(record, "directory");
    const char *config = dc_text_at(record, "config");
    if (!program || !tree)
        return NULL;
    json_t *key = dc_json_format("%s\n%s", tree, config ? config : "");
    dc_table_entry *listing =
        dc_table_at(&names->listings, json_string_value(key), json_string_length(key));
    json_decref(key);
    if (!listing->value) {
        listing->value = dc_ctest_list(program, tree, config);
        *DC_APPEND(names->answers) = listing->value; /* NOLINT(bugprone-sizeof-expression) */
    }
    return name_among(listing->value, record);
}

/* Its key in `known`. */
static json_t *fingerprint(const json_t *record)
{
    json_t *parts =
        json_pack("[O?, O?, O?, O?]", json_object_get(record, "directory"),
                  json_object_get(record, "working_directory"), json_object_get(record, "command"),
                  json_object_get(record, "variables"));
    char *text = json_dumps(parts, JSON_COMPACT);
    json_t *key = dc_json_format("%016" PRIx64, dc_hash_text(DC_HASH_START, text));
    free(text);
    json_decref(parts);
    return key;
}

json_t *dc_test_names_find(dc_test_names *names, const json_t *record)
{
    json_t *key = fingerprint(record);
    if (names->may_ask && !json_object_get(names->known, json_string_value(key)))
        json_object_set_new(names->known, json_string_value(key), ask(names, record));
    json_t *name = json_object_get(names->known, json_string_value(key));
    json_decref(key);
    return json_is_string(name) ? json_incref(name) : join(json_object_get(record, "command"), " ");
}

void dc_test_names_free(dc_test_names *names)
{
    DC_EACH (answer, names->answers)
        json_decref(*answer);
    free(names->answers.items);
    dc_table_free(&names->listings);
}
