#include "src/command/conform/replay.h"

#include <stdarg.h>
#include <strings.h>

#include "ref/setting.h"
#include "src/base/text/escape.h"
#include "src/base/wording/finding.h"
#include "src/command/verdict/json.h"

static void set_integer(json_t *object, const char *key, uint64_t value)
{
    json_object_set_new(object, key, json_integer((json_int_t)value));
}

static void set_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, dc_json_text(text));
}

static json_t *write_step(const dc_step *step, size_t index)
{
    json_t *call = json_pack("{s:s}", "call", dc_callback_names[dc_step_callback(step)]);
    if (step->kind < DC_STEP_MARK)
        set_integer(call, "pair", 1 + (dc_step_closes(step->kind) ? step->opener : index));
    if (dc_step_closes(step->kind))
        return call;
    set_integer(call, "thread", step->thread);
    set_text(call, "label", step->label);
    if (step->kind == DC_STEP_BEGIN) {
        set_text(call, "kind", dc_kind_names[step->id_kind]);
        set_text(call, "type", dc_devid_type_name(step->truth.type));
        set_integer(call, "device", step->truth.device);
        set_integer(call, "instance", step->truth.instance);
    } else if (step->kind == DC_STEP_ALLOCATE || step->kind == DC_STEP_BEGIN_COPY) {
        set_text(call, "space", step->space);
        set_integer(call, "bytes", step->bytes);
    }
    return call;
}

static void write_knobs(json_t *document, const dc_scenario *scenario)
{
    for (const dc_knob *knob = dc_knobs; knob < dc_knobs + DC_KNOB_COUNT; knob++) {
        uint32_t value = dc_knob_get(scenario, knob);
        if (value)
            json_object_set_new(document, knob->name,
                                knob->choices    ? json_string(knob->choices[value])
                                : knob->max == 1 ? json_true()
                                                 : json_integer(value));
    }
    json_t *lacks = json_array();
    for (dc_callback callback = 0; callback < DC_CALLBACK_COUNT; callback++)
        if (scenario->child_lacks & DC_ONLY(callback))
            json_array_append_new(lacks, json_string(dc_callback_names[callback]));
    json_object_set_new(document, "child_lacks", lacks);
    set_text(document, "trial_setting", scenario->trial_setting);
}

json_t *dc_replay_write(const dc_scenario *scenario, const dc_subject *subject)
{
    const dc_program *program = &scenario->program;
    json_t *settings = json_array(), *calls = json_array();
    for (size_t i = 0; i < subject->setting_count; i++)
        json_array_append_new(settings, dc_json_text(subject->settings[i]));
    for (size_t i = 0; i < program->count; i++)
        json_array_append_new(calls, write_step(&program->steps[i], i));
    json_t *document = json_pack("{s:i, s:s, s:s, s:s, s:i, s:o}", "format", DC_REPLAY_FORMAT,
                                 "kokkos", dc_release_spell(program->release.version).text,
                                 "backend", dc_devid_type_name(program->default_instance.type),
                                 "host_backend", dc_devid_type_name(program->backends[0]), "device",
                                 (int)program->default_instance.device, "environment", settings);
    set_text(document, "arguments", subject->arguments);
    write_knobs(document, scenario);
    json_object_set_new(document, "calls", calls);
    return document;
}

/* Reads the members of one object. After the first error every read gives its fallback. */
typedef struct {
    dc_replay *replay;
    const json_t *object;
    size_t call; /* its number, for messages; 0 outside the calls */
    const char *read[24];
    size_t read_count;
} reader;

DC_PRINTF(2) static void refuse(reader *r, const char *format, ...)
{
    char *error = r->replay->error;
    if (error[0])
        return;
    int length = r->call ? sprintf(error, "call %zu: ", r->call) : 0;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error + length, sizeof r->replay->error - (size_t)length, format, arguments);
    va_end(arguments);
}

static bool failed(const reader *r)
{
    return r->replay->error[0] != '\0';
}

static const json_t *member(reader *r, const char *key)
{
    r->read[r->read_count++] = key;
    const json_t *value = json_object_get(r->object, key);
    return failed(r) || json_is_null(value) ? NULL : value;
}

/* A misspelt key would quietly change the scenario. */
static void refuse_other_members(reader *r)
{
    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)r->object, key, value) {
        size_t i = 0;
        while (i < r->read_count && strcmp(key, r->read[i]))
            i++;
        if (i == r->read_count)
            refuse(r, "\"%s\" has no meaning here", key);
    }
}

static uint32_t read_number(reader *r, const char *key, uint32_t max, uint32_t fallback)
{
    const json_t *value = member(r, key);
    double number = json_is_boolean(value) && max == 1 ? json_is_true(value)
                    : json_is_number(value)            ? json_number_value(value)
                                                       : -1;
    if (number >= 0 && number <= max && number == (uint32_t)number)
        return (uint32_t)number;
    if (value)
        refuse(r, "\"%s\" must be a whole number from 0 to %u", key, max);
    return fallback;
}

static const char *read_text(reader *r, const char *key, const char *fallback)
{
    const json_t *value = member(r, key);
    if (value && !json_is_string(value))
        refuse(r, "\"%s\" must be a string", key);
    return json_is_string(value) ? json_string_value(value) : fallback;
}

static uint32_t choose(reader *r, const char *key, const char *text, const char *const *choices,
                       size_t count)
{
    dc_span word = dc_setting_trim(text);
    for (uint32_t i = 0; i < count; i++)
        if (word.length == strlen(choices[i]) && !strncasecmp(word.start, choices[i], word.length))
            return i;
    refuse(r, "\"%s\" takes a word such as \"%s\", not '%s'", key, choices[1], text);
    return 0;
}

static uint32_t read_choice(reader *r, const char *key, const char *const *choices, size_t count,
                            uint32_t fallback)
{
    return choose(r, key, read_text(r, key, choices[fallback]), choices, count);
}

static uint32_t read_type(reader *r, const char *key, uint32_t fallback)
{
    const char *names[DC_TYPE_COUNT];
    for (uint32_t type = 0; type < DC_TYPE_COUNT; type++)
        names[type] = dc_devid_type_name(type);
    return read_choice(r, key, names, DC_TYPE_COUNT, fallback);
}

static const json_t *read_list(reader *r, const char *key, size_t most)
{
    const json_t *value = member(r, key);
    if (value && (!json_is_array(value) || json_array_size(value) > most))
        refuse(r, "\"%s\" must be a list of at most %zu", key, most);
    return failed(r) ? NULL : value;
}

static dc_step step_named(reader *r, const char *name)
{
    for (dc_step step = {0}; step.kind < DC_STEP_KINDS; step.kind++)
        for (step.call = 0; step.call < DC_CALL_COUNT; step.call++)
            if (!strcmp(name, dc_callback_names[dc_step_callback(&step)]))
                return step;
    refuse(r, "\"call\" cannot be '%s'", name);
    return (dc_step){0};
}

static void read_closer(reader *r, dc_step step, const uint32_t *pairs)
{
    dc_program *program = &r->replay->scenario.program;
    size_t own = program->count;
    for (size_t i = own; i-- > 0;) {
        const dc_step *opener = &program->steps[i];
        if (pairs[i] == pairs[own] && opener->kind + 1 == step.kind && opener->call == step.call) {
            dc_program_close(program, i);
            return;
        }
    }
    refuse(r, "no earlier call of its kind has \"pair\": %u", pairs[own]);
}

static void read_opener(reader *r, dc_step step)
{
    dc_program *program = &r->replay->scenario.program;
    dc_devid usual = program->default_instance;
    step.thread = read_number(r, "thread", DC_THREADS_MAX - 1, 0);
    if (!(step.label = read_text(r, "label", NULL)))
        refuse(r, "\"label\" is missing");
    if (step.kind == DC_STEP_BEGIN) {
        step.id_kind = read_choice(r, "kind", dc_kind_names, DC_COUNT(dc_kind_names),
                                   step.call == DC_CALL_FENCE);
        step.truth.type = read_type(r, "type", usual.type);
        step.truth.device = read_number(r, "device", DC_DEVICE_MAX,
                                        step.truth.type == usual.type ? usual.device : 0);
        step.truth.instance =
            read_number(r, "instance", DC_INSTANCE_MAX, step.id_kind < DC_KIND_GLOBAL_FENCE);
    } else if (step.kind == DC_STEP_ALLOCATE || step.kind == DC_STEP_BEGIN_COPY) {
        step.space = read_text(r, "space", "Host");
        step.bytes = read_number(r, "bytes", DC_BYTES_MAX, 0);
    }
    dc_program_add(program, step);
}

static void read_calls(reader *outer)
{
    uint32_t pairs[DC_STEPS_MAX] = {0};
    const json_t *calls = read_list(outer, "calls", DC_STEPS_MAX);
    if (!calls)
        refuse(outer, "\"calls\" is missing");
    for (size_t i = 0; i < json_array_size(calls) && !failed(outer); i++) {
        reader r = {.replay = outer->replay, .object = json_array_get(calls, i), .call = i + 1};
        dc_step step = step_named(&r, read_text(&r, "call", ""));
        pairs[i] = read_number(&r, "pair", INT32_MAX, 0);
        if (dc_step_closes(step.kind))
            read_closer(&r, step, pairs);
        else
            read_opener(&r, step);
        refuse_other_members(&r);
    }
    size_t at;
    const char *fault =
        failed(outer) ? NULL : dc_program_fault(&outer->replay->scenario.program, &at);
    if (fault)
        refuse(outer, "call %zu is not one that Kokkos can make: %s", at + 1, fault);
}

static void read_build(reader *r)
{
    dc_release release = dc_release_newest();
    const char *name = read_text(r, "kokkos", "");
    if (dc_release_parse(name, &release) != DC_OK)
        refuse(r, "\"kokkos\" must be a release such as \"4.6.01\", not '%s'", name);
    uint32_t backend = read_type(r, "backend", DC_TYPE_SERIAL);
    uint32_t host = read_type(r, "host_backend", DC_TYPE_SERIAL);
    if (!dc_release_has_backend(release, backend))
        refuse(r, "Kokkos %s has no backend %s", name, dc_devid_type_name(backend));
    if (!dc_release_has_backend(release, host) || !dc_backend_is_host(host))
        refuse(r, "Kokkos %s has no host backend %s", name, dc_devid_type_name(host));
    uint32_t device = read_number(r, "device", DC_DEVICE_MAX, 0);
    dc_program_start(&r->replay->scenario.program, release, backend, host, device);
}

static const char *as_setting(reader *r, const char *key, const char *text)
{
    if (!text || text[0] == '=' || !strchr(text, '='))
        refuse(r, "\"%s\" takes NAME=VALUE, not '%s'", key, text ? text : "");
    return text;
}

static void read_circumstances(reader *r)
{
    dc_scenario *scenario = &r->replay->scenario;
    dc_subject *subject = &r->replay->subject;
    for (const dc_knob *knob = dc_knobs; knob < dc_knobs + DC_KNOB_COUNT; knob++)
        dc_knob_set(scenario, knob,
                    knob->choices ? read_choice(r, knob->name, knob->choices, knob->max + 1, 0)
                                  : read_number(r, knob->name, knob->max, 0));
    size_t i;
    const json_t *item, *list = read_list(r, "child_lacks", DC_CALLBACK_COUNT);
    json_array_foreach (list, i, item) {
        const char *name = json_is_string(item) ? json_string_value(item) : "";
        scenario->child_lacks |=
            DC_ONLY(choose(r, "child_lacks", name, dc_callback_names, DC_CALLBACK_COUNT));
    }
    list = read_list(r, "environment", DC_SETTINGS_MAX);
    json_array_foreach (list, i, item)
        subject->settings[subject->setting_count++] =
            as_setting(r, "environment", json_string_value(item));
    subject->arguments = read_text(r, "arguments", NULL);
    if ((scenario->trial_setting = read_text(r, "trial_setting", NULL)))
        as_setting(r, "trial_setting", scenario->trial_setting);
}

bool dc_replay_read(const char *text, size_t size, dc_replay *out)
{
    *out = (dc_replay){0};
    reader r = {.replay = out};
    size_t skipped = dc_utf8_mark_length(text, size);
    json_error_t error;
    r.object = out->document =
        json_loadb(text + skipped, size - skipped, JSON_REJECT_DUPLICATES, &error);
    if (size >= 2 && (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2)))
        refuse(&r, "it is UTF-16; save it as UTF-8");
    if (!out->document)
        refuse(&r, "line %d is not JSON: %s", error.line, error.text);
    uint32_t format = read_number(&r, "format", INT32_MAX, 0);
    if (!format || json_object_get(r.object, "findings"))
        refuse(&r, "it is not a replay file of devcheck conform");
    if (format > DC_REPLAY_FORMAT)
        refuse(&r, "its format is %u, which needs a newer devcheck", format);
    read_build(&r);
    read_circumstances(&r);
    read_calls(&r);
    refuse_other_members(&r);
    return !failed(&r);
}
