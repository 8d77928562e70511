/* A reproducer is the scenario's list of calls, followed by the sources that the harness itself
 * plays it with. So the two cannot differ in what a tool is given. */
#include "src/command/conform/reproducer.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "src/command/conform/embedded.h"
#include "src/command/conform/listing.h"
#include "src/command/memory/pool.h"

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

static void print_summary(FILE *file, const dc_scenario *scenario, const dc_failure *failure,
                          bool has_child)
{
    fprintf(file, "/* Found by devcheck conform, rule %s:\n", dc_rules[failure->defect.rule].id);
    print_comment_line(file, dc_failure_message(failure).text);
    if (failure->evidence[0])
        print_comment_line(file, failure->evidence);
    fputs(" *\n", file);
    size_t i;
    json_t *lines = dc_scenario_lines(scenario), *line;
    json_array_foreach (lines, i, line)
        print_comment_line(file, json_string_value(line));
    json_decref(lines);
    fputs(
        " *\n * This program makes those calls as Kokkos would; they are the list calls[] below.\n"
        " * Saved as repro.c:\n"
        " *     cc -g -pthread repro.c -o repro -ldl -lrt\n",
        file);
    if (has_child)
        fputs(
            " *     cc -shared -fPIC -DCHILD repro.c -o child.so    (the next tool; it prints what "
            "it gets)\n",
            file);
    fputs(" *     ./repro /path/to/tool.so\n */\n#define _GNU_SOURCE\n#include <stdio.h>\n", file);
}

/* The files that it includes from this project have been printed before it. */
static void print_source(FILE *file, const unsigned char *source)
{
    static const char local_include[] = "#include \"";
    fputc('\n', file);
    for (const char *line = (const char *)source; *line;) {
        size_t length = strcspn(line, "\n") + 1;
        if (strncmp(line, local_include, strlen(local_include)))
            fwrite(line, 1, length, file);
        line += length;
    }
}

static void print_child(FILE *file, const dc_scenario *scenario)
{
    static const char *const ids[] = {[DC_IDS_WIDE] = "0xC41D000100000000u + ids++",
                                      [DC_IDS_FROM_ZERO] = "ids++",
                                      [DC_IDS_ALL_ZERO] = "ids"};
#define PARAMETERS(name, parameters, arguments) #parameters,
    static const char *const parameters[] = {DC_CALLBACKS(PARAMETERS)};
    fputs("static _Atomic uint64_t ids;\n"
          "static void (*fence)(uint32_t);\n"
          "static inline void say(const char *call, uint64_t id)\n"
          "{\n"
          "    printf(\"child: %s, id %#llx\\n\", call, (unsigned long long)id);\n"
          "}\n",
          file);
    for (dc_callback callback = 0; callback < DC_CALLBACK_COUNT; callback++) {
        if (scenario->child_lacks & DC_ONLY(callback))
            continue;
        const char *name = dc_callback_names[callback];
        fprintf(file, "void kokkosp_%s%s { ", name, parameters[callback]);
        if (callback == DC_ON_provide_tool_programming_interface)
            fputs("fence = interface.fence; ", file);
        if (callback < dc_begin_of(0) || callback > dc_end_of(DC_CALL_FENCE))
            fprintf(file, "puts(\"child: %s\"); }\n", name);
        else if (strncmp(name, "begin", 5))
            fprintf(file, "say(\"%s\", id); }\n", name);
        else
            fprintf(file, "%ssay(\"%s\", *id = %s); }\n",
                    scenario->child_fences && callback != DC_ON_begin_fence
                        ? "if (fence) fence(0); "
                        : "",
                    name, ids[scenario->child_ids]);
    }
}

static void print_text_field(FILE *file, const char *name, const char *text)
{
    if (!text)
        return;
    fprintf(file, ", .%s = ", name);
    print_literal(file, text);
}

static void print_call(FILE *file, const dc_tool_call *call)
{
    static const char *const parts[DC_PARTS] = {"REQUIRED_FENCE", "TOOL_FENCE", "START", "ENTER",
                                                "ROUND",          "LEAVE",      "END"};
    fprintf(file, "    {DC_PART_%s, DC_ON_%s", parts[call->part],
            dc_callback_names[call->callback]);
    print_text_field(file, "label", call->label);
    print_text_field(file, "text", call->text);
    bool is_devid = call->label && !call->text;
    if (call->number)
        fprintf(file, is_devid ? ", .number = 0x%08" PRIx64 : ", .number = %" PRIu64, call->number);
    if (call->slot)
        fprintf(file, ", .slot = %u", call->slot);
    if (call->thread)
        fprintf(file, ", .thread = %u", call->thread);
    fprintf(file, "%s%s},\n", call->fenced ? ", .fenced = true" : "",
            call->once ? ", .once = true" : "");
}

static void print_calls(FILE *file, const dc_call_list *list)
{
    fputs("\nstatic const dc_tool_call calls[] = {\n", file);
    for (size_t i = 0; i < list->count; i++)
        print_call(file, &list->calls[i]);
    fprintf(file,
            "};\nstatic const dc_call_list list = {calls, sizeof calls / sizeof *calls, "
            ".label_length = %u,\n    .label_numbers = %u, .labels_are_kept = %d};\n",
            list->label_length, list->label_numbers, list->labels_are_kept);
}

static void print_settings(FILE *file, const dc_subject *subject, const dc_scenario *scenario)
{
    fputs("static const char *const settings[] = {", file);
    for (size_t i = 0; i <= subject->setting_count; i++) {
        const char *setting =
            i < subject->setting_count ? subject->settings[i] : scenario->trial_setting;
        if (!setting)
            continue;
        print_literal(file, setting);
        fputs(", ", file);
    }
    fprintf(file, "NULL};\nstatic const char list_variable[] = \"%s\";\n",
            scenario->listing == DC_LISTED_BY_FLAG
                ? ""
                : dc_expand_list_variable(scenario->program.release));
}

static void print_numbers(FILE *file, const dc_scenario *scenario, const dc_defect *defect,
                          bool has_child)
{
    const struct {
        const char *name;
        uint32_t value;
    } numbers[] = {
        {"ROUNDS", scenario->repeats + 1},
        {"ORDER", scenario->order},
        {"REGIONS_ENTERED", scenario->depth},
        {"REGIONS_LEFT", scenario->regions_left_open ? 0 : scenario->depth},
        {"HAS_CHILD", has_child},
        {"LOCKS_DIRECTORY", scenario->unwritable_directory},
        {"WATCHES_TIME", defect->rule == DC_RULE_TOOL_HANG || defect->rule == DC_RULE_TOOL_RACE},
        {"WATCHES_MEMORY", defect->kind == DC_DEFECT_GROWTH},
        {"WATCHES_IDS", defect->kind == DC_DEFECT_REPEATED_IDS},
        {"WATCHES_HOST", defect->rule == DC_RULE_TOOL_CHANGES_HOST},
    };
    for (size_t i = 0; i < DC_COUNT(numbers); i++)
        fprintf(file, "#define %s %u\n", numbers[i].name, numbers[i].value);
}

void dc_reproducer_write(FILE *file, const dc_subject *subject, const dc_scenario *scenario,
                         const dc_failure *failure)
{
    dc_expansion *expansion = dc_memory_or_stop(dc_scenario_expand(scenario, subject));
    bool has_child = scenario->listing == DC_LISTED_WITH_CHILD && subject->chains;
    print_summary(file, scenario, failure, has_child);
    print_source(file, dc_embedded_abi_h);
    if (has_child) {
        fputs("\n#ifdef CHILD\n", file);
        print_child(file, scenario);
        fputs("#else\n", file);
    }
    print_source(file, dc_embedded_player_h);
    print_calls(file, &expansion->list);
    print_settings(file, subject, scenario);
    print_numbers(file, scenario, &failure->defect, has_child);
    const unsigned char *const sources[] = {dc_embedded_player_c, dc_embedded_rounds_h,
                                            dc_embedded_rounds_c, dc_embedded_host_h,
                                            dc_embedded_host_c,   dc_embedded_main};
    for (size_t i = 0; i < DC_COUNT(sources); i++)
        print_source(file, sources[i]);
    fputs(has_child ? "#endif\n" : "", file);
    free(expansion);
}
