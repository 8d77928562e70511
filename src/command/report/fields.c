#include "src/command/report/fields.h"

#include "ref/status.h"

void dc_field_demand(dc_fields *fields, const char *key, bool holds)
{
    if (!holds && !fields->bad_key)
        fields->bad_key = key;
}

static bool is_absent(const json_t *value)
{
    return !value || json_is_null(value);
}

static bool is_within(const json_t *value, int64_t max)
{
    return json_is_integer(value) && json_integer_value(value) >= 0 &&
           json_integer_value(value) <= max;
}

int64_t dc_field_optional_number(dc_fields *fields, const char *key, int64_t max)
{
    const json_t *value = json_object_get(fields->record, key);
    if (is_within(value, max))
        return json_integer_value(value);
    dc_field_demand(fields, key, is_absent(value));
    return DC_NONE;
}

int64_t dc_field_number(dc_fields *fields, const char *key, int64_t max)
{
    int64_t value = dc_field_optional_number(fields, key, max);
    dc_field_demand(fields, key, value != DC_NONE);
    return value;
}

const char *dc_field_optional_text(dc_fields *fields, const char *key)
{
    const json_t *value = json_object_get(fields->record, key);
    dc_field_demand(fields, key, is_absent(value) || json_is_string(value));
    return json_string_value(value);
}

const char *dc_field_text(dc_fields *fields, const char *key)
{
    const char *value = dc_field_optional_text(fields, key);
    dc_field_demand(fields, key, value);
    return value ? value : "";
}

bool dc_field_flag(dc_fields *fields, const char *key)
{
    const json_t *value = json_object_get(fields->record, key);
    dc_field_demand(fields, key, is_absent(value) || json_is_boolean(value));
    return json_is_true(value);
}

const json_t *dc_field_list(dc_fields *fields, const char *key)
{
    const json_t *value = json_object_get(fields->record, key);
    bool fits = json_is_array(value) && json_array_size(value) <= DC_FIELD_LIST_MAX;
    dc_field_demand(fields, key, is_absent(value) || fits);
    return fits ? value : NULL;
}

const json_t *dc_field_texts(dc_fields *fields, const char *key)
{
    size_t i;
    const json_t *item, *items = dc_field_list(fields, key);
    json_array_foreach (items, i, item) {
        if (!json_is_string(item)) {
            dc_field_demand(fields, key, false);
            return NULL;
        }
    }
    return items;
}

void dc_field_numbers(dc_fields *fields, const char *key, int64_t max, dc_numbers *out)
{
    size_t i;
    const json_t *item, *items = dc_field_list(fields, key);
    out->count = 0;
    json_array_foreach (items, i, item) {
        dc_field_demand(fields, key, is_within(item, max));
        if (is_within(item, max))
            *DC_APPEND(*out) = json_integer_value(item);
    }
}
