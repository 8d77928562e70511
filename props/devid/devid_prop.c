#include "props/devid/bridge.h"
#include "ref/release.h"
#include "src/conform/cases/case.h"

#define UNTOUCHED 0xA5A5A5A5u

/* Each range reaches one past its limit. */
static model_event draw_fields(dc_case *c)
{
    model_event event = {MODEL_KERNEL, 0, 0, 0};
    event.type = dc_draw(c, "type", 256);
    event.device = dc_draw(c, "device", 128);
    event.instance = dc_draw(c, "instance", 131072);
    return event;
}

static void overflow_is_refused_and_the_rest_round_trips(dc_case *c, model_event event)
{
    uint32_t word = UNTOUCHED;
    DC_CHECK(c, dc_devid_pack(as_devid(event), &word) == model_fits(event));
    DC_CHECK(c, word == (model_fits(event) ? model_word(40601, event) : UNTOUCHED));
    DC_CHECK(c, !model_fits(event) || has_fields(dc_devid_unpack(word), event));
}

static void a_word_splits_alike_every_way_and_round_trips(dc_case *c, uint32_t word)
{
    dc_devid id = dc_devid_unpack(word);
    DC_CHECK(c, has_fields(id, model_split_by_masks(word)));
    DC_CHECK(c, has_fields(id, model_split_by_shifts(word)));
    uint32_t again;
    DC_CHECK(c, dc_devid_pack(id, &again) && again == word);
}

static void a_field_disturbs_no_other(dc_case *c, uint32_t word, model_event source)
{
    model_event event = model_split_by_masks(word);
    int64_t *const to[] = {&event.type, &event.device, &event.instance};
    const int64_t from[] = {source.type, source.device, source.instance};
    const uint32_t bits[] = {0xFF000000u, 0x00FE0000u, 0x0001FFFFu};
    uint32_t field = dc_draw(c, "field to replace", 2), changed;
    *to[field] = from[field];
    if (dc_devid_pack(as_devid(event), &changed))
        DC_CHECK(c, ((changed ^ word) & ~bits[field]) == 0);
}

DC_PROPERTY(devid_fields, 5000)
{
    model_event event = draw_fields(c);
    uint32_t word = dc_draw(c, "word", UINT32_MAX);
    dc_cover(c, "only the type is too wide",
             event.type == 256 && event.device < 128 && event.instance < 131072);
    dc_cover(c, "every field is full",
             event.type == 255 && event.device == 127 && event.instance == 131071);
    overflow_is_refused_and_the_rest_round_trips(c, event);
    a_word_splits_alike_every_way_and_round_trips(c, word);
    a_field_disturbs_no_other(c, word, event);
}

typedef struct {
    uint32_t version;
    dc_dialect dialect;
} release;

/* Half of the cases go to the releases on either side of a change of encoding. */
static release draw_release(dc_case *c)
{
    static const uint32_t turning[] = {30601, 30600, 30500, 30401, 30100, 30000};
    uint32_t version = dc_draw(c, "any release", 1)
                           ? model_releases[dc_draw(c, "release", MODEL_RELEASE_COUNT - 1)]
                           : turning[dc_draw(c, "release before 3.6.01", 5)];
    size_t i = 0;
    while (dc_release_series(i)->last < version)
        i++;
    return (release){version, dc_release_series(i)->dialect};
}

/* It may refuse only what the release could not send, or a tool could not read back. */
static void encodes_as_kokkos_and_reads_back(dc_case *c, release kokkos, model_event event)
{
    uint32_t sent = model_word(kokkos.version, event), word = UNTOUCHED;
    bool is_fence = event.kind != MODEL_KERNEL;
    model_event knowable = model_knowable(kokkos.version, event);
    bool sound = model_fits(event) && (event.kind != MODEL_INSTANCE_FENCE || event.instance > 0) &&
                 (kokkos.version != 30600 || event.type < 128) &&
                 model_equal(model_read(kokkos.version, sent, is_fence), knowable);
    dc_cover(c, "3.6.00's deep-copy fence carries",
             sound && kokkos.version == 30600 && event.kind == MODEL_DEEP_COPY_FENCE && event.type);
    DC_CHECK(c,
             dc_devid_encode(kokkos.dialect, as_kind(event.kind), as_devid(event), &word) == sound);
    DC_CHECK(c, word == (sound ? sent : UNTOUCHED));
    DC_CHECK(c, !sound || reads_as(dc_devid_decode(kokkos.dialect, sent, is_fence), knowable));
}

/* What a repaired word must say to a tool that knows only the full layout. */
static model_event repaired_reading(model_event read, uint32_t device)
{
    bool lacks_device = read.device == MODEL_UNSTATED && read.instance != MODEL_UNSTATED;
    if (lacks_device)
        read.device = read.type != 0 && device < 128 ? device : 0;
    if (read.kind == MODEL_INSTANCE_FENCE && read.device == 0)
        read.device = MODEL_UNSTATED;
    return read;
}

static void repair_adds_the_device_and_nothing_else(dc_case *c, release kokkos, uint32_t word,
                                                    bool is_fence, uint32_t device)
{
    uint32_t repaired = dc_devid_repair(kokkos.dialect, word, is_fence, device);
    DC_CHECK(c, dc_devid_repair(kokkos.dialect, repaired, is_fence, device) == repaired);

    model_event read = model_read(kokkos.version, word, is_fence);
    bool already_right = kokkos.version > 30600 && read.kind != MODEL_INSTANCE_FENCE;
    if (kokkos.version < 30600 || already_right || read.device != MODEL_UNSTATED) {
        DC_CHECK(c, repaired == word);
        return;
    }
    /* With all of its instance bits set, a fence can look like the deep-copy one. */
    model_event wanted = repaired_reading(read, device);
    bool would_pass_for_deep_copy =
        read.kind == MODEL_INSTANCE_FENCE && read.instance == 131071 &&
        (wanted.device == 127 || (kokkos.version == 30600 && read.type == 1));
    dc_cover(c, "a fence gains a device", is_fence && wanted.device > 0);
    if (would_pass_for_deep_copy)
        DC_CHECK(c, repaired == word);
    else
        DC_CHECK(c, model_equal(model_read(40601, repaired, is_fence), wanted));
}

DC_PROPERTY(devid_releases, 60000)
{
    release kokkos = draw_release(c);
    model_event event = draw_fields(c);
    event.kind = dc_draw(c, "kind of fence", 3);
    encodes_as_kokkos_and_reads_back(c, kokkos, event);

    /* Then a word as this release sends it, or as any other might. */
    uint32_t word = model_word(kokkos.version, event);
    if (dc_draw(c, "foreign word", 1))
        word = model_word(40601,
                          (model_event){MODEL_KERNEL, event.type, event.device, event.instance});
    bool is_fence = event.kind != MODEL_KERNEL;
    DC_CHECK(c, reads_as(dc_devid_decode(kokkos.dialect, word, is_fence),
                         model_read(kokkos.version, word, is_fence)));
    uint32_t device = dc_draw(c, "device to repair with", 128);
    repair_adds_the_device_and_nothing_else(c, kokkos, word, is_fence, device);
}
