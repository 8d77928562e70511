#include <stdio.h>

#include "props/sampler/model.h"
#include "ref/sample.h"
#include "src/conform/cases/case.h"

enum {
    KERNELS_MAX = 200
};

/* Through the settings, so that their precedence is judged too. A negative number is unset. */
static dc_sampler sampler_for(bool macos, uint32_t seed, int thousandths, int skip, int first_calls)
{
    char seed_text[16], percent_text[16], skip_text[16], first_text[16];
    snprintf(seed_text, sizeof seed_text, "%u", seed);
    snprintf(percent_text, sizeof percent_text, "%de-3", thousandths);
    snprintf(skip_text, sizeof skip_text, "%d", skip);
    snprintf(first_text, sizeof first_text, "%d", first_calls);
    const char *texts[DC_SAMPLE_VARIABLES] = {
        [DC_SAMPLE_SEED] = seed_text,
        [DC_SAMPLE_GENERATOR] = macos ? "macos" : NULL,
        [DC_SAMPLE_PROB] = thousandths < 0 ? NULL : percent_text,
        [DC_SAMPLE_SKIP] = skip < 0 ? NULL : skip_text,
        [DC_SAMPLE_PER_LABEL] = first_calls ? "on" : NULL,
        [DC_SAMPLE_FIRST_CALLS] = first_calls ? first_text : NULL,
    };
    dc_sample_settings settings;
    dc_sampler sampler;
    dc_sample_read(texts, &settings);
    dc_sample_start(&settings, &sampler);
    return sampler;
}

DC_PROPERTY(sample_decisions, 1000)
{
    bool macos = dc_draw(c, "macos", 1);
    uint32_t seed = dc_draw(c, "seed", 2147483647);
    int thousandths = dc_draw(c, "has a probability", 1) ? (int)dc_draw(c, "1/1000 %", 100000) : -1;
    int skip = (int)dc_draw(c, "skip + 1", 9) - 1;
    int first_calls = dc_draw(c, "per label", 1) ? 1 + (int)dc_draw(c, "first calls - 1", 3) : 0;
    size_t count = dc_draw(c, "kernels", KERNELS_MAX);
    bool periodic = thousandths < 0 && skip >= 0 && !first_calls;
    double percent = thousandths >= 0 ? thousandths / 1000.0 : skip >= 0 ? 100.0 / (skip + 1) : 10;
    dc_cover(c, "probability beats skip", thousandths >= 0 && skip >= 0 && count);
    dc_cover(c, "0%", thousandths == 0 && count);
    dc_cover(c, "100%", thousandths == 100000 && count);
    dc_cover(c, "a period ends", periodic && skip > 0 && count > 30);

    int more = thousandths < 0 ? -1 : thousandths + (int)dc_draw(c, "more", 100000 - thousandths);
    dc_sampler sampler = sampler_for(macos, seed, thousandths, skip, first_calls);
    dc_sampler again = sampler_for(macos, seed, thousandths, skip, first_calls);
    dc_sampler higher = sampler_for(macos, seed, more, skip, first_calls);
    dc_sample_generator generator = sampler.generator;
    long draws[KERNELS_MAX];
    model_draws(macos, seed, count, draws);

    int since_sample[3] = {0}, label_calls[4] = {0};
    for (size_t i = 0; i < count; i++) {
        dc_call kind = dc_draw(c, "kind", 2);
        int earlier = label_calls[dc_draw(c, "label", 3)]++;
        bool expected = periodic ? since_sample[kind] == skip
                                 : model_takes(draws[i], percent) || earlier < first_calls;
        since_sample[kind] = expected ? 0 : since_sample[kind] + 1;
        bool sampled = dc_sample_next(&sampler, kind, earlier);
        DC_CHECK(c, dc_sample_draw(&generator) == draws[i]);
        DC_CHECK(c, sampled == expected);
        DC_CHECK(c, sampled == dc_sample_next(&again, kind, earlier));
        DC_CHECK(c, sampled <= dc_sample_next(&higher, kind, earlier));
        DC_CHECK(c, thousandths != 0 || sampled == (earlier < first_calls));
        DC_CHECK(c, thousandths != 100000 || sampled);
    }

    /* Draws seldom land beside the threshold, so go there: a share at, or just off, some draw's. */
    double edge = dc_draw(c, "edge", 2147483647) / 2147483647.0 * 100;
    edge *= 1 - dc_draw(c, "steps below the edge", 3) * 0x1p-53;
    long threshold = dc_sample_threshold(edge);
    DC_CHECK(c, threshold == 0 || model_takes(threshold - 1, edge));
    DC_CHECK(c, edge == 100 ? threshold == 2147483648 : !model_takes(threshold, edge));
}
