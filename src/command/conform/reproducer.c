/* Fills in reproducer.c.in. There, `//= PART` stands for text made here, and the lines between
 * `//? FEATURE` and `//?` are kept only if the scenario needs that feature. */
#include "src/command/conform/reproducer.h"

#include <ctype.h>

#include "src/command/conform/embedded.h"
#include "src/command/conform/listing.h"

typedef struct {
    FILE *file;
    const dc_subject *subject;
    const dc_scenario *scenario;
    const dc_failure *failure;
} writer;

/* Octal escapes have a fixed length, and an escaped ? starts no trigraph. */
static void print_literal(FILE *file, const char *text)
{
    fputc('"', file);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c == '\n')
            fputs("\\n", file);
        else
            fprintf(file,
                    strchr("\"\\?", *c)       ? "\\%c"
                    : *c < 127 && isprint(*c) ? "%c"
                                              : "\\%03o",
                    *c);
    fputc('"', file);
}

static void print_comment_line(FILE *file, const char *text)
{
    fputs(" * ", file);
    for (char last = 0; *text; last = *text++) {
        if ((last == '*' && *text == '/') || (last == '/' && *text == '*') ||
            (last == '?' && *text == '?'))
            fputc(' ', file);
        fputc(iscntrl((unsigned char)*text) ? ' ' : *text, file);
    }
    fputc('\n', file);
}

static void print_summary(const writer *w)
{
    fprintf(w->file, "/* Found by devcheck conform, rule %s:\n", dc_rules[w->failure->rule].id);
    print_comment_line(w->file, w->failure->message);
    if (w->failure->evidence[0])
        print_comment_line(w->file, w->failure->evidence);
    fputs(" *\n", w->file);
    size_t i;
    json_t *lines = dc_scenario_lines(w->scenario), *line;
    json_array_foreach (lines, i, line)
        print_comment_line(w->file, json_string_value(line));
    json_decref(lines);
}

static void print_numbers(const writer *w)
{
    const dc_program *program = &w->scenario->program;
    uint32_t version = program->release.version;
    fprintf(w->file, "#define VERSION %u\n#define VERSION_TEXT \"%u.%u.%u\"\n", version,
            version / 10000, version / 100 % 100, version % 100);
    fprintf(w->file, "#define INTERFACE %u\n#define BACKEND \"%s\"\n#define GLOBAL_FENCES",
            program->release.series->interface_version,
            dc_devid_type_name(program->default_instance.type));
    for (size_t i = 0; i < program->backend_count; i++)
        fprintf(w->file, " 0x%08x,",
                dc_program_word(program, DC_KIND_GLOBAL_FENCE,
                                (dc_devid){.type = program->backends[i]}));
    fprintf(w->file, "\n#define THREADS %u\n#define CALLS %zu\n#define ROUNDS %u\n",
            dc_program_threads(program), program->count, w->scenario->repeats + 1);
    fprintf(w->file, "#define DEPTH %u\n#define LABEL_LENGTH %u\n#define LABEL_NUMBERS %u\n",
            w->scenario->depth, w->scenario->label_length,
            w->scenario->numbered_labels ? DC_LABEL_NUMBERS : 0);
    fputs("#define ARGUMENTS ", w->file);
    print_literal(w->file, w->subject->arguments ? w->subject->arguments : "");
    fputc('\n', w->file);
}

static void print_setting(FILE *file, const char *setting)
{
    fputs("    putenv(strdup(", file);
    print_literal(file, setting);
    fputs("));\n", file);
}

static void print_settings(const writer *w)
{
    for (size_t i = 0; i < w->subject->setting_count; i++)
        print_setting(w->file, w->subject->settings[i]);
    if (w->scenario->trial_setting)
        print_setting(w->file, w->scenario->trial_setting);
}

static void print_child(const writer *w)
{
    static const char *const ids[] = {[DC_IDS_WIDE] = "0xC41D000100000000u + ids++",
                                      [DC_IDS_FROM_ZERO] = "ids++",
                                      [DC_IDS_ALL_ZERO] = "ids"};
#define PARAMETERS(name, parameters, arguments) #parameters,
    static const char *const parameters[] = {DC_CALLBACKS(PARAMETERS)};
    for (dc_callback callback = 0; callback < DC_CALLBACK_COUNT; callback++) {
        if (w->scenario->child_lacks & DC_ONLY(callback))
            continue;
        const char *name = dc_callback_names[callback];
        fprintf(w->file, "void kokkosp_%s%s { ", name, parameters[callback]);
        if (callback == DC_ON_provide_tool_programming_interface)
            fputs("fence = interface.fence; ", w->file);
        if (callback < dc_begin_of(0) || callback > dc_end_of(DC_CALL_FENCE))
            fprintf(w->file, "puts(\"child: %s\"); }\n", name);
        else if (strncmp(name, "begin", 5))
            fprintf(w->file, "say(\"%s\", id); }\n", name);
        else
            fprintf(w->file, "%ssay(\"%s\", *id = %s); }\n",
                    w->scenario->child_fences && callback != DC_ON_begin_fence
                        ? "if (fence) fence(0); "
                        : "",
                    name, ids[w->scenario->child_ids]);
    }
}

static bool varies_labels(const dc_scenario *scenario)
{
    return scenario->label_length || scenario->numbered_labels;
}

/* In a pattern, @ and a letter stand for a part of the step. */
static const char *pattern_of(const dc_step *step)
{
    static const char *const patterns[DC_STEP_KINDS] = {
        [DC_STEP_BEGIN] = "BEGIN(@c, @l, @w, &id[@n])",
        [DC_STEP_END] = "FENCED(@c, id[@n])",
        [DC_STEP_PUSH_REGION] = "FENCED(@c, @l)",
        [DC_STEP_POP_REGION] = "FENCED(@c, )",
        [DC_STEP_BEGIN_COPY] =
            "CALL(@c, @s, @l, data[@n], (dc_space){\"Host\"}, \"source\", data[0], @b)",
        [DC_STEP_END_COPY] = "CALL(@c, )",
        [DC_STEP_ALLOCATE] = "CALL(@c, @s, @l, data[@n], @b)",
        [DC_STEP_DEALLOCATE] = "CALL(@c, @s, @l, data[@n], @b)",
        [DC_STEP_START_SECTION] =
            "CALL(create_profile_section, @l, &section[@n]), CALL(@c, section[@n])",
        [DC_STEP_STOP_SECTION] =
            "CALL(@c, section[@n]), CALL(destroy_profile_section, section[@n])",
        [DC_STEP_MARK] = "CALL(@c, @l)",
        [DC_STEP_SYNC_VIEW] = "CALL(@c, @l, data[@n], true)",
        [DC_STEP_MODIFY_VIEW] = "CALL(@c, @l, data[@n], false)",
        [DC_STEP_METADATA] = "CALL(@c, @l, @l)",
        [DC_STEP_TUNE] = "tune(@l)"};
    if (step->kind <= DC_STEP_END && step->call == DC_CALL_FENCE)
        return step->kind == DC_STEP_BEGIN ? "id[@n] = 0, CALL(@c, @l, @w, &id[@n])"
                                           : "CALL(@c, id[@n])";
    return patterns[step->kind];
}

static void print_part_of_step(const writer *w, size_t index, char letter)
{
    const dc_step *step = &w->scenario->program.steps[index];
    if (letter == 'c') {
        fputs(dc_callback_names[dc_step_callback(step)], w->file);
    } else if (letter == 'l') {
        fputs(varies_labels(w->scenario) ? "label(" : "", w->file);
        print_literal(w->file, step->label);
        fputs(varies_labels(w->scenario) ? ", round)" : "", w->file);
    } else if (letter == 'n') {
        fprintf(w->file, "%zu", 1 + (dc_step_closes(step->kind) ? step->opener : index));
    } else if (letter == 's') {
        fprintf(w->file, "(dc_space){\"%s\"}", step->space);
    } else {
        fprintf(w->file, letter == 'w' ? "0x%08x" : "%u",
                letter == 'w' ? step->devid : step->bytes);
    }
}

static void print_calls(const writer *w)
{
    const dc_program *program = &w->scenario->program;
    for (size_t i = 0; i < program->count; i++) {
        fputs("    ", w->file);
        if (dc_program_threads(program) > 1)
            fprintf(w->file, "ON_THREAD(%u, %zu) ", program->steps[i].thread, i);
        for (const char *c = pattern_of(&program->steps[i]); *c; c++)
            if (*c == '@')
                print_part_of_step(w, i, *++c);
            else
                fputc(*c, w->file);
        fputs(";\n", w->file);
    }
}

static bool needs(const writer *w, const char *feature)
{
    const dc_scenario *s = w->scenario;
    bool threads = dc_program_threads(&s->program) > 1;
    const struct {
        const char *name;
        bool needed;
    } features[] = {
        {"child", s->listing == DC_LISTED_WITH_CHILD && w->subject->chains},
        {"alone", s->listing == DC_LISTED_ALONE ||
                      (s->listing == DC_LISTED_WITH_CHILD && !w->subject->chains)},
        {"threads", threads},
        {"turns", threads && s->order != DC_TOGETHER},
        {"together", threads && s->order == DC_TOGETHER},
        {"ids", !strcmp(w->failure->cause, "ids")},
        {"labels", varies_labels(s)},
        {"tuning", dc_scenario_has(s, DC_STEP_TUNE)},
        {"help", s->asks_for_help},
        {"push", s->depth > 0},
        {"pop", s->depth > 0 && !s->regions_left_open},
        {"hang", w->failure->rule == DC_RULE_TOOL_HANG || w->failure->rule == DC_RULE_TOOL_RACE},
        {"leak", w->failure->rule == DC_RULE_TOOL_LEAK},
        {"host", w->failure->rule == DC_RULE_TOOL_CHANGES_HOST},
    };
    for (size_t i = 0; i < DC_COUNT(features); i++)
        if (!strcmp(feature, features[i].name))
            return features[i].needed;
    return true; /* the bare mark that ends a feature */
}

static void print_interface(const writer *w)
{
    fputs((const char *)dc_abi_header, w->file);
}

static void print_part(const writer *w, const char *name)
{
    static const struct {
        const char *name;
        void (*print)(const writer *w);
    } parts[] = {{"summary", print_summary},     {"numbers", print_numbers},
                 {"interface", print_interface}, {"child", print_child},
                 {"settings", print_settings},   {"calls", print_calls}};
    for (size_t i = 0; i < DC_COUNT(parts); i++)
        if (!strcmp(name, parts[i].name))
            parts[i].print(w);
}

void dc_reproducer_write(FILE *file, const dc_subject *subject, const dc_scenario *scenario,
                         const dc_failure *failure)
{
    writer w = {file, subject, scenario, failure};
    bool wanted = true;
    for (const char *line = (const char *)dc_reproducer_template; *line;) {
        int length = (int)strcspn(line, "\n");
        char name[16];
        snprintf(name, sizeof name, "%.*s", length > 4 ? length - 4 : 0,
                 length > 4 ? line + 4 : "");
        if (!strncmp(line, "//?", 3))
            wanted = needs(&w, name);
        else if (wanted && !strncmp(line, "//=", 3))
            print_part(&w, name);
        else if (wanted)
            fprintf(file, "%.*s\n", length, line);
        line += length + 1;
    }
}
