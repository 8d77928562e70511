#include "props/devid/model.h"

const uint32_t model_releases[] = {20900, 30000, 30100, 30101, 30200, 30201, 30300, 30301, 30400,
                                   30401, 30500, 30600, 30601, 30700, 30701, 30702, 40000, 40001,
                                   40100, 40200, 40201, 40300, 40301, 40400, 40401, 40500, 40501,
                                   40600, 40601, 40602, 40700, 40701, 40702, 40703, 40704, 50000,
                                   50001, 50002, 50100, 50101, 50200, 50201, 50202};

bool model_fits(model_event event)
{
    return event.type < 256 && event.device < 128 && event.instance < 131072;
}

bool model_equal(model_event a, model_event b)
{
    return a.kind == b.kind && a.type == b.type && a.device == b.device && a.instance == b.instance;
}

uint32_t model_word(uint32_t release, model_event event)
{
    if (release < 30100)
        return 0;
    int64_t sum = event.type * (release == 30600 ? 131072 : 16777216);
    if (event.kind == MODEL_DEEP_COPY_FENCE)
        sum += 16777215;
    if (event.kind == MODEL_KERNEL || event.kind == MODEL_INSTANCE_FENCE)
        sum += event.instance;
    if (event.kind == MODEL_KERNEL && release >= 30601)
        sum += event.device * 131072;
    return (uint32_t)sum;
}

model_event model_knowable(uint32_t release, model_event event)
{
    if (release < 30100) {
        model_kind kind = event.kind == MODEL_KERNEL ? MODEL_KERNEL : MODEL_INSTANCE_FENCE;
        return (model_event){kind, MODEL_UNSTATED, MODEL_UNSTATED, MODEL_UNSTATED};
    }
    if (event.kind != MODEL_KERNEL || release < 30601)
        event.device = MODEL_UNSTATED;
    if (event.kind == MODEL_GLOBAL_FENCE || event.kind == MODEL_DEEP_COPY_FENCE)
        event.instance = MODEL_UNSTATED;
    return event;
}

model_event model_read(uint32_t release, uint32_t word, bool is_fence)
{
    model_event event = {is_fence ? MODEL_INSTANCE_FENCE : MODEL_KERNEL, word / 16777216, 0,
                         word % 16777216};
    if (release == 30600) {
        int64_t past_mark = (int64_t)word - 16777215;
        if (is_fence && past_mark >= 0 && past_mark % 131072 == 0 && past_mark / 131072 < 128) {
            event.type = past_mark / 131072;
            event.instance = 16777215;
        } else if (word < 16777216) {
            event.type = word / 131072;
            event.instance = word % 131072;
        }
    }
    if (is_fence && event.instance == 0)
        event.kind = MODEL_GLOBAL_FENCE;
    else if (is_fence && event.instance == 16777215)
        event.kind = MODEL_DEEP_COPY_FENCE;
    else if (release >= 30600)
        event =
            (model_event){event.kind, event.type, event.instance / 131072, event.instance % 131072};
    /* No release puts a device in a fence, but a repair does. */
    return event.device > 0 ? event : model_knowable(release, event);
}

model_event model_split_by_masks(uint32_t word)
{
    return (model_event){MODEL_KERNEL, (word & 0xFF000000u) >> 24, (word & 0x00FE0000u) >> 17,
                         word & 0x0001FFFFu};
}

model_event model_split_by_shifts(uint32_t word)
{
    return (model_event){MODEL_KERNEL, word >> 24, word << 8 >> 25, word << 15 >> 15};
}

bool model_is_release(uint32_t version)
{
    for (int i = 0; i < MODEL_RELEASE_COUNT; i++)
        if (model_releases[i] == version)
            return true;
    return false;
}

uint32_t model_interface_version(uint32_t release)
{
    return release >= 40500   ? 20240906
           : release >= 30600 ? 20211015
           : release >= 30500 ? 20210623
           : release >= 30400 ? 20210225
           : release >= 30200 ? 20200625
                              : 20171029;
}
