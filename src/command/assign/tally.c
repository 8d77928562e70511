#include "src/command/assign/tally.h"

#include <stdlib.h>
#include <string.h>

#define TILES_MAX 16

typedef struct {
    const dc_node *node;
    json_t *names; /* each site's index, by name, in order */
    json_t *texts; /* owns the sites' CPU lists */
    dc_gpu_site *sites;
    dc_gpu_use *uses;
    size_t use_count;
} tally;

static const char *spell(tally *t, const dc_cpus *cpus)
{
    char *spelt = dc_cpus_spell(cpus);
    json_t *text = dc_json_text(spelt);
    free(spelt);
    json_array_append_new(t->texts, text);
    return json_string_value(text);
}

/* Takes over `name`. */
static size_t site_named(tally *t, json_t *name, json_int_t gpu)
{
    const char *text = json_string_value(name);
    json_array_append_new(t->texts, name);
    if (!json_object_get(t->names, text)) {
        size_t site = json_object_size(t->names);
        json_object_set_new(t->names, text, json_integer((json_int_t)site));
        t->sites[site] = (dc_gpu_site){.name = text};
        if (gpu != DC_NONE) {
            t->sites[site].cpus = spell(t, &t->node->gpus[gpu].around.beside);
            t->sites[site].package_cpus = spell(t, &t->node->gpus[gpu].around.package);
        }
    }
    return (size_t)dc_number_at(t->names, text);
}

static size_t site_of(tally *t, json_int_t gpu, json_int_t tile)
{
    return site_named(
        t, dc_json_format(tile == DC_NONE ? "GPU %d" : "GPU %d.%d", (int)gpu, (int)tile), gpu);
}

/* How the ranks that run know their GPUs; only those that know them alike can be compared. */
typedef struct {
    size_t running, by_number, by_tile, by_name, by_mig;
    json_int_t last_tile;
} census;

static census count_ranks(const json_t *ranks)
{
    census c = {.last_tile = DC_NONE};
    for (size_t i = 0; i < json_array_size(ranks); i++) {
        const json_t *rank = json_array_get(ranks, i);
        const char *uuid = dc_text_at(rank, "uuid");
        json_int_t gpu = dc_number_at(rank, "gpu"), tile = dc_number_at(rank, "tile");
        c.running += strcmp(dc_text_at(rank, "outcome"), "stops") != 0;
        c.by_number += gpu != DC_NONE && tile == DC_NONE;
        c.by_tile += tile != DC_NONE && tile < TILES_MAX;
        c.by_name += gpu == DC_NONE && uuid;
        c.by_mig += gpu == DC_NONE && uuid && *uuid == 'M';
        if (tile > c.last_tile && tile < TILES_MAX)
            c.last_tile = tile;
    }
    return c;
}

static void gather(tally *t, const json_t *ranks, const census *c)
{
    json_int_t gpus = t->node->summary.count;
    for (json_int_t gpu = 0; gpu < gpus && !c->by_name; gpu++)
        for (json_int_t tile = c->by_tile ? 0 : DC_NONE; tile <= c->last_tile; tile++)
            site_of(t, gpu, tile);
    for (size_t i = 0; i < json_array_size(ranks); i++) {
        json_t *rank = json_array_get(ranks, i);
        if (dc_number_at(rank, "ordinal") == DC_NONE)
            continue;
        json_int_t local_rank = dc_number_at(rank, "local_rank");
        t->uses[t->use_count++] = (dc_gpu_use){
            local_rank == DC_NONE ? (int64_t)i : local_rank,
            c->by_name ? site_named(t, json_incref(json_object_get(rank, "uuid")), DC_NONE)
                       : site_of(t, dc_number_at(rank, "gpu"), dc_number_at(rank, "tile")),
            dc_text_at(rank, "cpus")};
    }
    /* The GPUs that no name stood for are idle. How many MIG instances there are is not known. */
    for (json_int_t gpu = 0; !c->by_mig && (json_int_t)json_object_size(t->names) < gpus; gpu++)
        site_named(t, dc_json_format("GPU %d", (int)gpu), DC_NONE);
}

static void leave_unchecked(dc_judge *judge, const char *reason)
{
    dc_verdict_unchecked(judge->verdict, DC_RULE_GPU_SHARED, reason);
    dc_verdict_unchecked(judge->verdict, DC_RULE_FAR_GPU, reason);
}

static void judge_uses(dc_judge *judge, const tally *t, size_t rank_count, bool per_task)
{
    const dc_node_use node = {NULL,    t->sites,     json_object_size(t->names),
                              t->uses, t->use_count, NULL};
    if (per_task && t->use_count > 1 && t->uses[0].site == t->uses[1].site) {
        leave_unchecked(
            judge, "Slurm gives each task GPUs of its own; `devcheck run` compares their UUIDs");
        return;
    }
    dc_judge_sharing(judge, &node);
    if (rank_count == 1)
        dc_verdict_unchecked(judge->verdict, DC_RULE_GPU_SHARED,
                             "there is one rank; --ranks N plays a whole node");
    if (dc_judge_locality(judge, &node) < t->use_count)
        dc_verdict_unchecked(judge->verdict, DC_RULE_FAR_GPU,
                             !t->node->has_topology ? "it needs --topology and --cpus"
                             : t->uses[0].cpus ? "the topology does not say where a rank's GPU is"
                                               : "it needs --cpus");
}

void dc_tally_ranks(dc_judge *judge, const dc_node *node, const json_t *ranks, bool per_task)
{
    census c = count_ranks(ranks);
    if (c.running == 0) {
        leave_unchecked(judge, "no rank gets a GPU");
        return;
    }
    if (c.by_number < c.running && c.by_tile < c.running && c.by_name < c.running) {
        leave_unchecked(judge,
                        "the ranks' GPUs cannot be compared; `devcheck run` compares their UUIDs");
        return;
    }
    tally t = {node,
               json_object(),
               json_array(),
               calloc(c.running + DC_NODE_GPUS_MAX * TILES_MAX, sizeof *t.sites),
               calloc(c.running, sizeof *t.uses),
               0};
    if (t.sites && t.uses) {
        gather(&t, ranks, &c);
        judge_uses(judge, &t, json_array_size(ranks), per_task);
    } else {
        leave_unchecked(judge, "there is no memory");
    }
    json_decref(t.names);
    json_decref(t.texts);
    free(t.sites);
    free(t.uses);
}
