#include "src/inprocess/runtime/gpus.h"

#include <stdio.h>
#include <string.h>

#include "ref/devid.h"
#include "src/inprocess/runtime/runtime.h"

static void clear(dc_gpus *out)
{
    memset(out, 0, sizeof *out);
    out->type = DC_TYPE_SERIAL;
    out->on_node = DC_NONE;
}

static void explain_if_layered(const dc_runtime *runtime, dc_gpus *out)
{
    if (runtime->is_layered && dc_runtime_is_loaded(runtime))
        snprintf(out->why_none, sizeof out->why_none,
                 "%s does not name the hardware of its devices", runtime->title);
}

void dc_gpus_of(const dc_runtime *runtime, dc_gpus_access access, dc_gpus *out)
{
    clear(out);
    snprintf(out->why_none, sizeof out->why_none, "%s is not %s", runtime->title,
             access == DC_GPUS_LOAD ? "installed" : "loaded");
    explain_if_layered(runtime, out);
    if (runtime->gpu_calls) {
        runtime->gpu_calls->list(access, out);
    } else if (dc_runtime_is_loaded(runtime) && !runtime->is_layered) {
        out->type = runtime->type;
        out->failed = true;
        snprintf(out->why_none, sizeof out->why_none,
                 "devcheck was built without the headers of %s; build it again with %s set",
                 runtime->title, runtime->build_needs);
    }
    if (out->type == runtime->type)
        out->runtime = runtime;
    if (out->count > 0)
        out->why_none[0] = '\0';
}

/* How well a runtime's answer serves a program that has not said which it uses. A context shows
 * use: a library may well have started a runtime that the program itself never calls. */
enum {
    ABSENT,
    INSTALLED,
    LOADED,
    FAILED,
    HAS_GPUS,
    LOADED_WITH_GPUS,
    IN_USE
};

static int rate(const dc_gpus *gpus, bool was_loaded)
{
    for (uint32_t i = 0; i < gpus->count; i++)
        if (gpus->gpus[i].has_context)
            return IN_USE;
    if (gpus->count > 0)
        return was_loaded ? LOADED_WITH_GPUS : HAS_GPUS;
    if (!gpus->runtime)
        return ABSENT;
    if (gpus->failed)
        return FAILED;
    return was_loaded ? LOADED : INSTALLED;
}

static void explain_absence(dc_gpus_access access, dc_gpus *out)
{
    clear(out);
    snprintf(out->why_none, sizeof out->why_none, "no GPU runtime is %s",
             access == DC_GPUS_LOAD ? "installed" : "loaded");
    for (size_t i = 0; i < dc_runtime_count; i++)
        explain_if_layered(&dc_runtimes[i], out);
}

void dc_gpus_list(dc_gpus_access access, dc_gpus *out)
{
    const dc_runtime *best = NULL, *listed = NULL;
    int best_rating = ABSENT;
    for (const dc_runtime *runtime = dc_runtimes; runtime < dc_runtimes + dc_runtime_count;
         runtime++) {
        bool is_loaded = dc_runtime_is_loaded(runtime);
        if (!is_loaded && best_rating >= HAS_GPUS)
            continue;
        dc_gpus_of(runtime, access, out);
        listed = runtime;
        int rating = rate(out, is_loaded);
        if (rating > best_rating) {
            best = runtime;
            best_rating = rating;
        }
    }
    if (!best)
        explain_absence(access, out);
    else if (best != listed)
        dc_gpus_of(best, access, out);
}

bool dc_gpus_select(const dc_gpus *gpus, uint32_t ordinal)
{
    return ordinal < gpus->count && gpus->runtime->gpu_calls->select(gpus, ordinal);
}
