/* The identifier rows of upstream.tsv, which come from Kokkos's own source. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/ref/vectors/rows.h"

/* The text after "key=", or "" if there is none. */
static const char *value_of(const char *text, const char *key)
{
    const char *at = strstr(text, key);
    return at ? at + strlen(key) : "";
}

static bool begins_with_word(const char *text, const char *word)
{
    return strcspn(text, " ") == strlen(word) && !strncmp(text, word, strlen(word));
}

static uint32_t number(const char *text)
{
    return (uint32_t)strtoll(text, NULL, 0);
}

static dc_devid read_devid(const char *text)
{
    dc_devid id = {0, number(value_of(text, "device=")), number(value_of(text, "instance="))};
    while (id.type < DC_TYPE_LIMIT &&
           !begins_with_word(value_of(text, "type="), dc_devid_type_name(id.type)))
        id.type++;
    if (begins_with_word(value_of(text, "device="), "any"))
        id.device = 5;
    return id;
}

static dc_devid_kind read_kind(const dc_row *row)
{
    const char *kind = value_of(row->input, "kind=");
    return begins_with_word(kind, "instance")    ? DC_KIND_INSTANCE_FENCE
           : begins_with_word(kind, "global")    ? DC_KIND_GLOBAL_FENCE
           : begins_with_word(kind, "deep-copy") ? DC_KIND_DEEP_COPY_FENCE
                                                 : DC_KIND_KERNEL;
}

static bool id_row_holds(const dc_row *row, dc_dialect dialect)
{
    dc_devid id = read_devid(row->input);
    dc_devid_kind kind = read_kind(row);
    uint32_t sent = number(row->expected), word;

    /* Two rows are about what a backend hands to the encoder, not about the encoder. */
    if (strstr(row->input, "View initialization"))
        id.type = DC_TYPE_SERIAL;
    if (strstr(row->source, "never stores the device"))
        id.device = 0;

    /* Kokkos lets a wide field spill. The reference refuses it, and reads what was spilt. */
    if (id.device > 127 || id.instance > 131071) {
        dc_devid spilt = dc_devid_decode(dialect, sent, false).id;
        return !dc_devid_encode(dialect, kind, id, &word) &&
               (spilt.type != id.type || spilt.device != id.device) &&
               dc_devid_encode(dialect, kind, spilt, &word) && word == sent;
    }
    dc_devid_reading read = dc_devid_decode(dialect, sent, kind != DC_KIND_KERNEL);
    return dc_devid_encode(dialect, kind, id, &word) && word == sent && read.kind == kind &&
           (!read.states_type || read.id.type == id.type) &&
           (!read.states_device || read.id.device == id.device) &&
           (!read.states_instance || read.id.instance == id.instance);
}

static bool decode_row_holds(const dc_row *row, const dc_series *series)
{
    dc_devid id = dc_devid_unpack(number(row->input));
    /* The decoder of 3.5.00 leaves the type in the device. The reference has no such defect, so
     * these rows hold once it is put in. */
    if (series->dialect == DC_DIALECT_NO_DEVICE)
        id.device += id.type * 128;
    char text[80];
    snprintf(text, sizeof text, "type=%s device=%u instance=%u",
             id.type < series->type_count ? dc_devid_type_name(id.type) : "Unknown", id.device,
             id.instance);
    return !strcmp(text, row->expected);
}

static bool row_holds(const dc_row *row, dc_release release)
{
    if (!strcmp(row->kind, "decode"))
        return decode_row_holds(row, release.series);
    if (!strcmp(row->kind, "interface-version"))
        return release.series->interface_version == number(row->expected);
    return id_row_holds(row, release.series->dialect);
}

Test(upstream, every_identifier_row_holds)
{
    cr_expect_eq(dc_rows_expect(DC_ROWS_IDENTIFIER, row_holds), 74);
}
