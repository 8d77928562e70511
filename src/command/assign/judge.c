#include "src/command/assign/judge.h"

#include "ref/job/predicted.h"
#include "src/base/system/cpus.h"
#include "src/command/job/words.h"

typedef struct {
    const dc_predicted_ranks *ranks;
    dc_job_naming naming;
    dc_table gpus; /* by name */
    dc_job_node node;
} building;

static const char *spell(dc_pool *pool, const dc_cpus *cpus)
{
    char *spelt = dc_memory_or_stop(dc_cpus_spell(cpus));
    const char *kept = dc_pool_text(pool, spelt);
    free(spelt);
    return kept;
}

/* It joins the node's GPUs when it is first named. */
static const dc_job_gpu *gpu_for(building *b, const dc_visible_gpu *on)
{
    dc_phrase name = {""};
    if (on->gpu == DC_NONE)
        dc_phrase_add(&name, "%.*s", (int)on->name.length, on->name.start);
    else
        dc_phrase_add(&name, on->tile == DC_NONE ? "GPU %d" : "GPU %d.%d", on->gpu, on->tile);
    dc_table_entry *entry = dc_table_at(&b->gpus, name.text, strlen(name.text));
    if (entry->value)
        return entry->value;
    dc_job_gpu *gpu = entry->value = dc_pool_take(b->ranks->pool, 1, sizeof *gpu);
    *gpu = (dc_job_gpu){.uuid = entry->key, .pci = ""};
    const dc_surroundings *around =
        on->gpu == DC_NONE ? NULL : &b->ranks->node->gpus[on->gpu].around;
    if (around && dc_cpus_common(&around->beside, &around->beside) > 0) {
        gpu->around = around;
        gpu->cpu_list = spell(b->ranks->pool, &around->beside);
    }
    b->node.gpus[b->node.gpu_count++] = (dc_job_node_gpu){.gpu = gpu, .number = on->gpu};
    return gpu;
}

/* Every GPU or tile that the ranks could have had, up to the highest tile that one has. */
static void list_node_gpus(building *b)
{
    const dc_predicted_ranks *ranks = b->ranks;
    int32_t last_tile = DC_NONE;
    for (size_t i = 0; b->naming == DC_KNOWN_BY_TILE && i < ranks->count; i++)
        if (ranks->placements[i].ordinal != DC_NONE && ranks->placements[i].on.tile > last_tile)
            last_tile = ranks->placements[i].on.tile;
    for (int32_t gpu = 0; gpu < (int32_t)ranks->node->summary.count; gpu++)
        for (int32_t tile = last_tile == DC_NONE ? DC_NONE : 0; tile <= last_tile; tile++)
            gpu_for(b, &(dc_visible_gpu){.gpu = gpu, .tile = tile});
}

static dc_job_process make_process(building *b, size_t index)
{
    const dc_predicted_ranks *ranks = b->ranks;
    const dc_placement *placement = &ranks->placements[index];
    int32_t threads = dc_process_threads(&ranks->settings[index]);
    bool runs = placement->reasons.outcome != DC_STOPS;
    dc_job_process process = {
        .launcher = placement->ranks.launcher,
        .rank = placement->ranks.source ? placement->ranks.local_rank : (int64_t)index,
        .local_rank = placement->ranks.local_rank,
        .evidence = {.has_kokkos = true, .has_gpu_work = runs},
        .has_placement = true,
        .settings = ranks->settings[index],
        .predicted = placement,
        .cpus = ranks->cpus[index],
        .cpu_list = ranks->cpus[index] ? spell(ranks->pool, ranks->cpus[index]) : NULL,
        .threads = threads > 0 ? (uint32_t)threads : 1,
        .gpus_on_node = b->naming == DC_KNOWN_BY_UUID ? (int32_t)ranks->node->summary.count : 0,
        .lacks_peers = ranks->count == 1,
        .node = &b->node};
    if (runs && b->naming != DC_KNOWN_IN_NO_ONE_WAY) {
        process.devices =
            dc_pool_take(ranks->pool, process.device_count = 1, sizeof(dc_job_device));
        *process.devices =
            (dc_job_device){.gpu = gpu_for(b, &placement->on),
                            .ordinal = placement->ordinal,
                            .number = placement->own_gpus ? DC_NONE : placement->on.gpu,
                            .is_used = true};
    }
    return process;
}

static void word(const dc_job *job, dc_merged *findings, dc_verdict *verdict)
{
    dc_merged_sort(findings);
    DC_EACH (entry, findings->entries)
        dc_words_add_finding(job, *entry, verdict);
    dc_job_rule_state states[DC_RULE_LIMIT];
    dc_words_add_coverage(job, findings, NULL, NULL, verdict, states);
    dc_phrase headline = dc_words_headline(job, findings);
    json_object_set_new(verdict->document, "headline", dc_json_word(headline.text));
}

void dc_prediction_judge(const dc_predicted_ranks *ranks, dc_verdict *verdict)
{
    size_t room = ranks->node->summary.count * DC_JOB_TILES_MAX + 2 * ranks->count;
    building b = {.ranks = ranks,
                  .naming = dc_job_naming_of(ranks->placements, ranks->count),
                  .node = {.processes = dc_pool_take(ranks->pool, ranks->count, sizeof(void *)),
                           .process_count = ranks->count,
                           .gpus = dc_pool_take(ranks->pool, room, sizeof(dc_job_node_gpu))}};
    if (b.naming == DC_KNOWN_BY_NUMBER || b.naming == DC_KNOWN_BY_TILE)
        list_node_gpus(&b);
    dc_job job = {.processes = dc_pool_take(ranks->pool, ranks->count, sizeof(dc_job_process)),
                  .process_count = ranks->count,
                  .nodes = &b.node,
                  .node_count = 1};
    for (size_t i = 0; i < ranks->count; i++) {
        job.processes[i] = make_process(&b, i);
        b.node.processes[i] = &job.processes[i];
    }
    dc_merged findings = {0};
    dc_job_sink sink = dc_merged_sink(&findings, job.processes);
    dc_job_list_gpus(&b.node);
    dc_job_judge_node(&b.node, &sink);
    word(&job, &findings, verdict);
    dc_merged_free(&findings);
    dc_table_free(&b.gpus);
}
