#include "src/command/bind/bind.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/system/launched.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"
#include "src/command/placement/explain.h"

static int local_rank_of(const dc_placement *placement)
{
    return placement->ranks.source ? placement->ranks.local_rank : 0;
}

static void say_reason(const dc_placement *placement, const dc_reason *reason, const char *prefix)
{
    json_t *text = dc_reason_text(placement->release, reason);
    dc_say("local rank %d: %s%s", local_rank_of(placement),
           reason->why == DC_WHY_SHARED ? "warning: " : prefix,
           dc_shown(json_string_value(text)).text);
    json_decref(text);
}

static void say_reasons(const dc_placement *placement, bool with_steps)
{
    const dc_reason *list = placement->reasons.list;
    for (const dc_reason *reason = list; reason < list + placement->reasons.count; reason++)
        if (with_steps || reason->why == DC_WHY_SHARED ||
            dc_reason_group_of(reason->why) != DC_REASON_STEP)
            say_reason(placement, reason, "");
}

static bool has_gpu(const dc_placement *placement)
{
    return placement->on.gpu != DC_NONE || placement->on.name.length > 0;
}

static dc_placement choose_and_claim(dc_bind_request *request)
{
    const dc_process *process = request->process;
    dc_chooser *chooser = &request->chooser;
    dc_ranks ranks = dc_launcher_ranks(process);
    /* A rank that has no other number was numbered by hand, and has no launcher above it. */
    bool is_launched = ranks.local_size != DC_NONE || ranks.world_rank != DC_NONE;
    chooser->masks_differ = is_launched && dc_launched_with_other_masks(process);

    dc_claims *claims = dc_claims_open(process, &ranks, dc_launcher_is_alone(process));
    if (!claims)
        dc_say("warning: cannot use '%s' (%s), so other processes may take the same GPU; "
               "DEVCHECK_CLAIMS names another file",
               dc_shown(dc_claims_path().text).text, strerror(errno));
    chooser->claims = claims;
    dc_placement placement = dc_choose(chooser, process, &request->cpus);
    dc_claims_close(claims, has_gpu(&placement) ? dc_choose_key(chooser->node, &placement.on)
                                                : DC_NO_GPU_KEY);
    chooser->claims = NULL;
    return placement;
}

static bool is_same_entry(const dc_visible_gpu *a, const dc_visible_gpu *b)
{
    return a->gpu == b->gpu && a->tile == b->tile &&
           (a->name.length == 0 || a->name.start == b->name.start);
}

/* Puts the chosen GPU at `place`. False if the runtime would not keep to that order. */
static bool move_to_place(dc_visible *list, const dc_visible_gpu *chosen, uint32_t place,
                          dc_vendor vendor)
{
    uint32_t from = 0;
    while (!is_same_entry(&list->gpus[from], chosen))
        from++;
    list->gpus[from] = list->gpus[place];
    list->gpus[place] = *chosen;
    return from == place || vendor != DC_VENDOR_LEVEL_ZERO;
}

/* Sets the vendor's lowest mask, and takes away whatever would choose again among what it leaves.
 */
static bool set_mask(dc_vendor vendor, const dc_visible *list)
{
    char *value = NULL;
    size_t size;
    FILE *text = open_memstream(&value, &size);
    for (const dc_visible_gpu *gpu = list->gpus; text && gpu < list->gpus + list->count; gpu++) {
        fputs(gpu > list->gpus ? "," : "", text);
        if (gpu->name.length > 0)
            fwrite(gpu->name.start, 1, gpu->name.length, text);
        else
            fprintf(text, "%d", gpu->gpu);
    }
    for (size_t i = 0; i < DC_MASK_COUNT; i++)
        unsetenv(dc_masks[i]);
    unsetenv("CTEST_KOKKOS_DEVICE_TYPE");
    bool set = text && fclose(text) == 0 && setenv(dc_masks[vendor], value, 1) == 0;
    free(value);
    return set;
}

static bool was_narrowed_by_selector(const dc_placement *placement, const dc_process *process)
{
    const char *selector = dc_process_find(process, "ONEAPI_DEVICE_SELECTOR");
    for (size_t i = 0; selector && i < placement->reasons.count; i++)
        if (placement->reasons.list[i].why == DC_WHY_MASK &&
            placement->reasons.list[i].setting == selector)
            return true;
    return false;
}

/* Kokkos goes by the local rank only if it reads this launcher's variable first. */
static void tell_kokkos(const dc_ranks *ranks, uint32_t place)
{
    char id[16];
    snprintf(id, sizeof id, "%u", place);
    if (ranks->source && (ranks->launcher->kokkos_reads != DC_TRAIT_ALWAYS || ranks->conflict))
        setenv("KOKKOS_DEVICE_ID", id, 0);
}

/* A choice that was meant for the whole node may no longer fit. */
static void warn_of_later_choices(const dc_bind_request *request, const dc_placement *chosen,
                                  uint32_t count, uint32_t place)
{
    dc_process process = dc_launched_process();
    process.arguments = request->process->arguments;
    int32_t own_count = dc_place_own_choice(&process);
    if (own_count > (int32_t)count)
        dc_say("local rank %d: warning: `-k on g %d` takes the local rank as an ordinal, which "
               "needs --keep-visible and that many GPUs; or write `-k on g 1`",
               local_rank_of(chosen), own_count);
    dc_placement kokkos = dc_place_observed(request->chooser.release, &process,
                                            request->chooser.node->summary.vendor, (int32_t)count);
    if (kokkos.reasons.outcome == DC_STOPS)
        say_reason(&kokkos, &kokkos.reasons.list[kokkos.reasons.count - 1],
                   count == 1 ? "warning: with one GPU left, " : "warning: ");
    int32_t taken = own_count > 0 ? local_rank_of(chosen) % own_count : kokkos.ordinal;
    if (taken != DC_NONE && taken < (int32_t)count && taken != (int32_t)place)
        dc_say(
            "local rank %d: warning: its GPU is at ordinal %u, but the program's settings select "
            "ordinal %d",
            local_rank_of(chosen), place, taken);
}

dc_exit dc_bind(dc_bind_request *request)
{
    const dc_node_gpus *node = &request->chooser.node->summary;
    dc_placement placement = choose_and_claim(request);
    say_reasons(&placement, request->verbose || !has_gpu(&placement));
    if (!has_gpu(&placement))
        return placement.reasons.list[placement.reasons.count - 1].why == DC_WHY_UNREADABLE
                   ? DC_EXIT_USAGE
                   : DC_EXIT_FOUND;

    dc_visible list = {.count = 1, .gpus = {placement.on}};
    if (request->keep_visible)
        dc_mask_apply(request->process, node, &list);
    uint32_t place = (uint32_t)local_rank_of(&placement) % list.count;
    if (!move_to_place(&list, &placement.on, place, node->vendor)) {
        dc_say("local rank %d: --keep-visible would have to reorder the GPUs, which "
               "ZE_AFFINITY_MASK is not known to do; leave it out, or use --policy guard",
               local_rank_of(&placement));
        return DC_EXIT_USAGE;
    }
    const char *mask = dc_masks[node->vendor];
    if (!set_mask(node->vendor, &list)) {
        dc_say("cannot set %s: %s", mask, strerror(errno));
        return DC_EXIT_USAGE;
    }
    if (was_narrowed_by_selector(&placement, request->process))
        setenv("ONEAPI_DEVICE_SELECTOR", "level_zero:gpu", 1);
    if (list.count > 1)
        tell_kokkos(&placement.ranks, place);
    if (request->verbose)
        dc_say("local rank %d: %s=%s", local_rank_of(&placement), mask,
               dc_shown(getenv(mask)).text);
    warn_of_later_choices(request, &placement, list.count, place);
    return DC_EXIT_CLEAN;
}
