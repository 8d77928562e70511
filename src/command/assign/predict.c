#include "src/command/assign/predict.h"

#include <stdlib.h>
#include <string.h>

#include "ref/placement/scope.h"
#include "src/base/system/cpus.h"
#include "src/command/assign/judge.h"
#include "src/command/placement/explain.h"

static dc_process process_in(const dc_prediction *job, const dc_environment *environment,
                             size_t index)
{
    return (dc_process){(const char *const *)environment->entries, job->flags,
                        job->first_pid + (uint32_t)index};
}

/* The environment's own launcher, unless the release would not notice its ranks. */
static const dc_launcher *default_launcher(const dc_prediction *job)
{
    dc_process process = process_in(job, job->environments, 0);
    dc_ranks ranks = dc_launcher_ranks(&process);
    if (!ranks.source)
        return dc_launchers;
    if (job->chooser.policy != DC_POLICY_KOKKOS ||
        dc_assign_reads(job->chooser.release, ranks.launcher))
        return ranks.launcher;
    dc_say("playing %s, since this release does not read %s; --launcher %s shows what that does",
           dc_launchers->name, ranks.launcher->local_rank, ranks.launcher->name);
    return dc_launchers;
}

static const char *numbered(dc_pool *pool, const char *name, size_t value)
{
    size_t size = strlen(name) + sizeof "=4294967295";
    char *entry = dc_pool_take(pool, size, 1);
    snprintf(entry, size, "%s=%zu", name, value);
    return entry;
}

/* The job's environment as the launcher would hand it to one rank. */
static const char *const *play(const dc_prediction *job, const dc_launcher *launcher, size_t index,
                               dc_pool *pool)
{
    const char **entries = dc_pool_take(pool, job->environments->count + 4, sizeof *entries);
    const char **next = entries;
    *next++ = numbered(pool, launcher->local_rank, index); /* the first of a name counts */
    if (*launcher->local_size)
        *next++ = numbered(pool, launcher->local_size, job->played);
    if (launcher->marker && *launcher->marker)
        *next++ = numbered(pool, launcher->marker, 1);
    for (char *const *entry = job->environments->entries; *entry; entry++) {
        const dc_process alone = {.environment = (const char *const[]){*entry, NULL}};
        bool stale = false;
        for (size_t i = 0; i < DC_LAUNCHER_LIMIT && !job->launcher; i++)
            stale |= dc_process_find(&alone, dc_launchers[i].local_rank) != NULL;
        if (!stale)
            *next++ = *entry;
    }
    return entries;
}

static bool find_cpus(const dc_prediction *job, const dc_ranks *ranks, size_t index, size_t count,
                      dc_cpus *out)
{
    size_t place = ranks->local_rank == DC_NONE ? index : (size_t)ranks->local_rank;
    if (job->cpus_count == 1 || place < job->cpus_count) {
        *out = job->cpus[job->cpus_count == 1 ? 0 : place];
        return true;
    }
    if (!job->blocks)
        return false;
    size_t size = ranks->local_size == DC_NONE ? count : (size_t)ranks->local_size;
    *out = place < size ? dc_node_block(job->chooser.node, (uint32_t)place, (uint32_t)size)
                        : dc_node_block(job->chooser.node, 0, 1);
    return true;
}

static json_t *reasons_of(const dc_placement *placement)
{
    json_t *because = json_array();
    const dc_ranks *ranks = &placement->ranks;
    bool source_named = false, conflict_named = false;
    for (size_t i = 0; i < placement->reasons.count; i++) {
        const dc_reason *reason = &placement->reasons.list[i];
        json_t *text = dc_reason_text(placement->release, reason);
        if (!json_equal(text, json_array_get(because, json_array_size(because) - 1)))
            json_array_append(because, text);
        json_decref(text);
        source_named |= reason->setting == ranks->source;
        conflict_named |= reason->setting == ranks->conflict;
    }
    if (ranks->source && !source_named && placement->reasons.outcome == DC_DECIDED)
        json_array_append_new(because,
                              dc_json_format("%.99s does not affect the choice", ranks->source));
    if (ranks->conflict && !conflict_named)
        json_array_append_new(because, dc_json_format("%.99s disagrees", ranks->conflict));
    return because;
}

static json_t *describe(const dc_node *node, const dc_placement *placement, const char *cpus)
{
    static const char *const outcomes[] = {"decided", "unknown", "stops"};
    dc_visible_gpu on =
        placement->ordinal == DC_NONE ? (dc_visible_gpu){DC_NONE, DC_NONE, {"", 0}} : placement->on;
    const dc_node_gpu *gpu = on.gpu == DC_NONE ? NULL : &node->gpus[on.gpu];
    json_t *uuid = gpu && *gpu->uuid ? dc_json_text(gpu->uuid)
                   : on.name.length && on.tile == DC_NONE
                       ? dc_json_format("%.*s", (int)on.name.length, on.name.start)
                       : json_null();
    return json_pack("{s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "local_rank",
                     dc_json_number(placement->ranks.local_rank), "outcome",
                     outcomes[placement->reasons.outcome], "ordinal",
                     dc_json_number(placement->ordinal), "gpu", dc_json_number(on.gpu), "tile",
                     dc_json_number(on.tile), "uuid", uuid, "pci",
                     dc_json_text(gpu && *gpu->pci ? gpu->pci : NULL), "cpus", dc_json_text(cpus),
                     "because", reasons_of(placement));
}

/* Fills in one rank, and describes it. */
static json_t *predict_rank(dc_prediction *job, const dc_predicted_ranks *all, size_t index)
{
    const dc_process *process = &all->settings[index];
    dc_ranks ranks = dc_launcher_ranks(process);
    dc_cpus cpus;
    if (find_cpus(job, &ranks, index, all->count, &cpus))
        all->cpus[index] = dc_pool_copy(all->pool, &cpus, 1, sizeof cpus);
    dc_placement *placement = &all->placements[index];
    *placement = dc_choose(&job->chooser, process, all->cpus[index]);
    if (placement->ordinal != DC_NONE && all->node->summary.count == 1 &&
        placement->on.name.start[0] == 'G')
        placement->on.gpu = 0; /* the only GPU that a UUID can name */
    char *spelt = all->cpus[index] ? dc_cpus_spell(&cpus) : NULL;
    json_t *described = describe(all->node, placement, spelt);
    free(spelt);
    return described;
}

static dc_predicted_ranks make_ranks(dc_prediction *job, dc_pool *pool)
{
    const dc_launcher *launcher =
        job->played && !job->launcher ? default_launcher(job) : job->launcher;
    size_t count = job->played ? job->played : job->environment_count;
    dc_predicted_ranks ranks = {.node = job->chooser.node,
                                .count = count,
                                .settings = dc_pool_take(pool, count, sizeof(dc_process)),
                                .placements = dc_pool_take(pool, count, sizeof(dc_placement)),
                                .cpus = dc_pool_take(pool, count, sizeof(dc_cpus *)),
                                .pool = pool};
    for (size_t i = 0; i < count; i++) {
        ranks.settings[i] = process_in(job, &job->environments[job->played ? 0 : i], i);
        if (job->played)
            ranks.settings[i].environment = play(job, launcher, i, pool);
        job->chooser.masks_differ |= dc_scope_masks_differ(&ranks.settings[i], ranks.settings);
    }
    return ranks;
}

dc_exit dc_predict(dc_prediction *job, dc_verdict *verdict)
{
    dc_pool pool = {0};
    dc_predicted_ranks ranks = make_ranks(job, &pool);
    json_t *list = json_array();
    for (size_t i = 0; i < ranks.count; i++)
        json_array_append_new(list, predict_rank(job, &ranks, i));
    dc_prediction_judge(&ranks, verdict);
    dc_pool_free(&pool);
    json_object_update_new(verdict->document,
                           json_pack("{s:s, s:s, s:s, s:i, s:o}", "kokkos",
                                     dc_release_spell(job->chooser.release.version).text, "policy",
                                     dc_policy_names[job->chooser.policy], "vendor",
                                     dc_vendor_names[ranks.node->summary.vendor], "gpus",
                                     (int)ranks.node->summary.count, "ranks", list));
    /* That rule is unchecked just where a rank's outcome cannot be told. */
    return dc_verdict_conclude(verdict, !verdict->unchecked[DC_RULE_ASSIGNMENT_ABORTS]);
}
