#include "gpu_tests/tour/known_file.h"

#include <stdlib.h>
#include <string.h>

#include "src/base/system/file.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"

#define BLANKS " \t"
#define ROWS_MAX 4096

typedef struct {
    const char *path;
    size_t line;
} position;

static _Noreturn void refuse(position at, const char *problem, const char *text)
{
    dc_say("%s:%zu: %s '%s'", dc_shown(at.path).text, at.line, problem, dc_shown(text).text);
    exit(2);
}

/* Cuts the first word off *text, which then starts at the next. */
static char *take_word(char **text)
{
    char *word = *text, *end = word + strcspn(word, BLANKS);
    *text = end + strspn(end, BLANKS);
    *end = '\0';
    return word;
}

static dc_symptoms take_symptoms(position at, char **text)
{
    dc_symptoms symptoms = 0;
    for (bool goes_on = true; goes_on && **text;) {
        char *word = take_word(text), *rest;
        goes_on = word[strlen(word) - 1] == ',';
        for (char *name = strtok_r(word, ",", &rest); name; name = strtok_r(NULL, ",", &rest)) {
            dc_symptom symptom;
            if (dc_symptom_find(name, &symptom) != DC_OK)
                refuse(at, "no symptom is called", name);
            symptoms |= DC_SYMPTOM_BIT(symptom);
        }
    }
    return symptoms;
}

static dc_known_defect read_row(position at, char *line)
{
    dc_known_defect row = {.defect = take_word(&line)};
    row.symptoms = take_symptoms(at, &line);
    row.operation = line;
    if (!row.symptoms || !*line)
        refuse(at, "symptoms and an operation must follow the defect", row.defect);
    return row;
}

static char *trim(char *line)
{
    line[strcspn(line, "#")] = '\0';
    for (size_t length = strlen(line); length > 0 && strchr(BLANKS, line[length - 1]); length--)
        line[length - 1] = '\0';
    return line + strspn(line, BLANKS);
}

dc_known known_file_read(const char *path)
{
    static dc_known_defect rows[ROWS_MAX];
    static char *text; /* the rows point into it */
    size_t size, count = 0;
    text = dc_file_load(path, &size);
    if (!text)
        exit(2);
    position at = {path, 1};
    if (strlen(text) != size)
        refuse(at, "this is no text; it starts with", text);
    for (char *rest = text; rest; at.line++) {
        char *line = trim(strsep(&rest, "\n"));
        if (*line && count == ROWS_MAX)
            refuse(at, "a list has at most 4096 rows, and one more is", line);
        if (*line)
            rows[count++] = read_row(at, line);
    }
    return (dc_known){rows, count};
}

symptom_list known_file_spell(dc_symptoms symptoms)
{
    symptom_list list = {""};
    for (dc_symptom symptom = 0; symptom < DC_SYMPTOM_COUNT; symptom++)
        if (symptoms & DC_SYMPTOM_BIT(symptom))
            DC_APPEND_TO(list.text, "%s%s", *list.text ? "," : "", dc_symptom_table[symptom].name);
    return list;
}
