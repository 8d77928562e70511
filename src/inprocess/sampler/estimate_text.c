#include "src/inprocess/sampler/estimate_text.h"

#include <inttypes.h>
#include <stdio.h>

const char *const dc_estimate_kind_names[] = {[DC_ESTIMATE_NONE] = "never-sampled",
                                              [DC_ESTIMATE_TOO_FEW] = "too-few-samples",
                                              [DC_ESTIMATE_ROUGH] = "rough-interval",
                                              [DC_ESTIMATE_INTERVAL] = "interval",
                                              [DC_ESTIMATE_EXACT] = "exact"};

dc_estimate_text dc_estimate_duration(double nanoseconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; nanoseconds >= 1000 && unit + 1 < sizeof units / sizeof *units; unit++)
        nanoseconds /= 1000;
    uint64_t hundredths = nanoseconds < 1e17 ? (uint64_t)(nanoseconds * 100 + 0.5) : UINT64_MAX;
    dc_estimate_text words;
    snprintf(words.text, sizeof words.text, "%" PRIu64 ".%02" PRIu64 " %s", hundredths / 100,
             hundredths % 100, units[unit]);
    return words;
}

dc_estimate_text dc_estimate_interval(dc_estimate estimate)
{
    static const dc_estimate_text without[] = {[DC_ESTIMATE_NONE] = {"never sampled"},
                                               [DC_ESTIMATE_TOO_FEW] = {"too few samples"},
                                               [DC_ESTIMATE_EXACT] = {"exact"}};
    dc_estimate_text words = without[estimate.kind];
    if (estimate.kind == DC_ESTIMATE_ROUGH || estimate.kind == DC_ESTIMATE_INTERVAL)
        snprintf(words.text, sizeof words.text, "%.30s to %.30s%s",
                 dc_estimate_duration(estimate.low).text, dc_estimate_duration(estimate.high).text,
                 estimate.kind == DC_ESTIMATE_ROUGH ? " ?" : "");
    return words;
}
