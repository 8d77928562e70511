#include "src/command/assign/predict.h"

#include <stdlib.h>
#include <string.h>

#include "src/command/assign/tally.h"

static dc_process process_in(const dc_job *job, const dc_environment *environment, size_t index)
{
    return (dc_process){(const char *const *)environment->entries, job->flags,
                        job->first_pid + (uint32_t)index};
}

/* The environment's own launcher, unless the release would not notice its ranks. */
static const dc_launcher *default_launcher(const dc_job *job)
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

/* The job's environment as the launcher would hand it to one rank. */
typedef struct {
    const char *entries[DC_ENVIRONMENT_MAX + 3];
    char rank[64], size[64];
} played_rank;

static void play(const dc_job *job, const dc_launcher *launcher, size_t index, played_rank *out)
{
    snprintf(out->rank, sizeof out->rank, "%s=%zu", launcher->local_rank, index);
    snprintf(out->size, sizeof out->size, "%s=%u", launcher->local_size, job->played);
    const char **next = out->entries;
    *next++ = out->rank; /* the first of a name counts */
    *next++ = out->size;
    for (char *const *entry = job->environments->entries; *entry; entry++) {
        const dc_process alone = {.environment = (const char *const[]){*entry, NULL}};
        bool stale = false;
        for (size_t i = 0; i < DC_LAUNCHER_COUNT && !job->launcher; i++)
            stale |= dc_process_find(&alone, dc_launchers[i].local_rank) != NULL;
        if (!stale)
            *next++ = *entry;
    }
    *next = NULL;
}

static bool find_cpus(const dc_job *job, const dc_ranks *ranks, size_t index, size_t count,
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
        json_array_append_new(because, dc_json_format("%.99s plays no part", ranks->source));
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

/* False if the outcome is undecided. */
static bool predict_rank(dc_job *job, dc_judge *judge, const dc_process *process, size_t index,
                         size_t count, json_t *list)
{
    const dc_node *node = job->chooser.node;
    dc_ranks ranks = dc_launcher_ranks(process);
    dc_cpus cpus;
    bool placed = find_cpus(job, &ranks, index, count, &cpus);
    dc_placement placement = dc_choose(&job->chooser, process, placed ? &cpus : NULL);
    if (placement.ordinal != DC_NONE && node->summary.count == 1 &&
        placement.on.name.start[0] == 'G')
        placement.on.gpu = 0; /* the only GPU that a UUID can name */
    dc_judge_settings(judge, ranks.source ? ranks.local_rank : (int64_t)index, &placement);
    char *spelt = placed ? dc_cpus_spell(&cpus) : NULL;
    json_array_append_new(list, describe(node, &placement, spelt));
    free(spelt);
    return placement.reasons.outcome != DC_UNDECIDED;
}

dc_exit dc_predict(dc_job *job, dc_verdict *verdict)
{
    const dc_node *node = job->chooser.node;
    const dc_launcher *launcher =
        job->played && !job->launcher ? default_launcher(job) : job->launcher;
    size_t count = job->played ? job->played : job->environment_count;
    const dc_process first = process_in(job, job->environments, 0);
    for (size_t i = 1; i < job->environment_count; i++)
        job->chooser.masks_differ |= !dc_environment_has_masks_of(&job->environments[i], &first);
    dc_judge judge = dc_judge_new(verdict);
    json_t *list = json_array();
    bool decided = true, per_task = false;
    for (size_t i = 0; i < count; i++) {
        played_rank played;
        dc_process process = process_in(job, &job->environments[job->played ? 0 : i], i);
        if (job->played) {
            play(job, launcher, i, &played);
            process.environment = played.entries;
        }
        decided &= predict_rank(job, &judge, &process, i, count, list);
        per_task |= dc_per_task_binding(&process) != NULL;
    }
    if (!decided)
        dc_verdict_unchecked(verdict, DC_RULE_ASSIGNMENT_ABORTS,
                             "a rank's GPU cannot be told from its settings");
    dc_tally_ranks(&judge, node, list, per_task);
    dc_judge_free(&judge);
    dc_verdict_checks_only(verdict, 1u << DC_GROUP_PLACEMENT, DC_NEEDS_REAL_RUN);
    json_object_update_new(verdict->document,
                           json_pack("{s:s, s:s, s:s, s:i, s:o}", "kokkos",
                                     dc_release_spell(job->chooser.release.version).text, "policy",
                                     dc_policy_names[job->chooser.policy], "vendor",
                                     dc_vendor_names[node->summary.vendor], "gpus",
                                     (int)node->summary.count, "ranks", list));
    return dc_verdict_conclude(verdict, decided);
}
