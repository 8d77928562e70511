/* Draws a true job, hides from the judge what real launchers and containers hide, and compares its
 * sharing and its missing ranks with the truth. */
#include <stdlib.h>

#include "ref/job/complete.h"
#include "src/conform/cases/case.h"

#define LAUNCHES 3
#define RANKS 5
#define NODES 2
#define GPUS 3
#define WINDOW 100 /* a launch's ranks start and end within it */

typedef enum {
    NAMED,      /* Slurm, Open MPI */
    NO_SIZE,    /* PALS with PMIx */
    BY_STARTER, /* Hydra and torchrun, where the parent can be seen */
    BARE        /* and where it cannot */
} launcher;

typedef struct {
    uint32_t launch, rank, node, gpu;
    int64_t start, end;
    bool is_lost;
} true_rank;

typedef struct {
    launcher launcher;
    bool has_containers, has_script, is_tangled;
    uint32_t sizes[LAUNCHES];
    int64_t clocks[NODES];
    true_rank ranks[LAUNCHES * RANKS];
    size_t count, lost;
} true_job;

/* Losses in two launches can add up to what looks like one whole launch, so only one has any. */
static void draw_launch(dc_case *c, true_job *job, uint32_t launch, int64_t start, bool loses)
{
    job->sizes[launch] = 1 + dc_draw(c, "size", RANKS - 1);
    if (launch > 0 && dc_draw(c, "same size", 1))
        job->sizes[launch] = job->sizes[0];
    for (uint32_t rank = 0; rank < job->sizes[launch]; rank++) {
        true_rank *each = &job->ranks[job->count++];
        *each = (true_rank){.launch = launch, .rank = rank};
        each->node = dc_draw(c, "node", NODES - 1);
        each->gpu = dc_draw(c, "gpu", GPUS - 1);
        each->start = start + dc_draw(c, "delay", WINDOW / 2 - 1);
        each->end = each->start + 1 + dc_draw(c, "duration", WINDOW / 2 - 1);
        each->is_lost =
            loses && job->lost + 1 < job->sizes[launch] && dc_draw(c, "is lost", 2) == 1;
        job->lost += each->is_lost;
    }
}

/* With neither a name nor a starter, nothing can untangle launches that run side by side. */
static true_job draw_job(dc_case *c)
{
    true_job job = {.launcher = (launcher)dc_draw(c, "launcher", BARE)};
    job.has_containers = job.launcher != BY_STARTER && dc_draw(c, "containers", 1);
    job.clocks[1] = dc_draw(c, "clock", job.launcher == BARE ? WINDOW / 2 : 10 * WINDOW);
    job.has_script = job.launcher == BARE && dc_draw(c, "a script starts the ranks", 1);
    job.is_tangled = job.clocks[1] > WINDOW;
    uint32_t lossy = dc_draw(c, "launch with losses", 2 * LAUNCHES);
    int64_t start = 0;
    for (uint32_t i = 0; i == 0 || dc_draw_more(c, "launch", i, LAUNCHES); i++) {
        draw_launch(c, &job, i, start, lossy == i + 1);
        if (job.launcher == BARE || !dc_draw(c, "side by side", 1))
            start += 2 * WINDOW;
        else
            job.is_tangled = true;
    }
    return job;
}

/* What the processes' files would say. */
typedef struct {
    dc_job_gpu gpus[NODES][GPUS];
    dc_job_device devices[LAUNCHES * RANKS][GPUS];
    dc_job_process processes[LAUNCHES * RANKS];
    const true_rank *truths[LAUNCHES * RANKS];
    size_t count;
} records;

static void record_rank(const true_job *job, const true_rank *truth, records *out)
{
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h",
                                        "i", "j", "k", "l", "m", "n", "o"};
    static const char *const uuids[NODES][GPUS] = {
        {"GPU-1000000000000001", "GPU-1000000000000002", "GPU-1000000000000003"},
        {"GPU-2000000000000001", "GPU-2000000000000002", "GPU-2000000000000003"}};
    size_t index = out->count++;
    for (uint32_t i = 0; i < GPUS; i++) {
        out->gpus[truth->node][i] = (dc_job_gpu){.uuid = uuids[truth->node][i], .pci = names[i]};
        out->devices[index][i] = (dc_job_device){
            .gpu = &out->gpus[truth->node][i], .ordinal = (int32_t)i, .is_used = i == truth->gpu};
    }
    out->truths[index] = truth;
    out->processes[index] = (dc_job_process){
        .host = names[job->has_containers ? index : truth->node],
        .launch_name = job->launcher <= NO_SIZE ? names[truth->launch] : NULL,
        .starter = job->launcher == BY_STARTER ? names[truth->launch]
                   : job->has_script           ? "script"
                                               : NULL,
        .task = job->launcher == BY_STARTER || job->has_script ? names[index] : NULL,
        .rank = truth->rank,
        .size = job->launcher == NO_SIZE ? DC_NONE : (int64_t)job->sizes[truth->launch],
        .started = truth->start + job->clocks[truth->node],
        .ended = truth->end + job->clocks[truth->node],
        .evidence = {.has_gpu_work = true},
        .devices = out->devices[index],
        .device_count = GPUS};
}

typedef struct {
    void *blocks[64];
    size_t count;
} heap;

static void *take(void *context, size_t count, size_t size)
{
    heap *taken = context;
    return taken->blocks[taken->count++] = calloc(count * size + 1, 1);
}

static void count_sharers(void *sharers, const dc_job_finding *finding)
{
    *(size_t *)sharers += finding->rule == DC_RULE_GPU_SHARED;
}

static bool truly_shares(const records *seen, const true_rank *own, bool only_at_one_time)
{
    for (size_t i = 0; i < seen->count; i++) {
        const true_rank *other = seen->truths[i];
        bool at_one_time = other->start < own->end && own->start < other->end;
        if (other != own && other->node == own->node && other->gpu == own->gpu &&
            (at_one_time || (!only_at_one_time && other->launch == own->launch)))
            return true;
    }
    return false;
}

/* Without names, lost ranks or launches that are not in a row leave it in doubt which ranks were
 * started together. Then only those that met in time must be found. */
static void check_sharing(dc_case *c, const true_job *job, const records *seen, size_t raised)
{
    bool is_in_doubt = job->launcher >= BY_STARTER && (job->lost > 0 || job->is_tangled);
    size_t marked = 0;
    for (size_t i = 0; i < seen->count; i++) {
        bool is_marked = seen->processes[i].marks & DC_MARK_SHARED;
        DC_CHECK(c, !is_marked || truly_shares(seen, seen->truths[i], false));
        DC_CHECK(c, is_marked || !truly_shares(seen, seen->truths[i], is_in_doubt));
        marked += is_marked;
    }
    DC_CHECK(c, raised == marked);
    dc_cover(c, "bare launches in a row share nothing",
             job->launcher == BARE && job->sizes[1] == job->sizes[0] && !marked);
    dc_cover(c, "containers share", job->has_containers && marked);
}

static void check_missing(dc_case *c, const true_job *job, const dc_job *judged)
{
    int unexplained[RANKS] = {0};
    for (size_t i = 0; i < job->count; i++)
        unexplained[job->ranks[i].rank] += job->ranks[i].is_lost;
    for (size_t i = 0; i < judged->launch_count; i++) {
        const dc_job_launch *launch = &judged->launches[i];
        for (dc_job_rank_gap gap = {.last = DC_NONE}; dc_job_next_missing(launch, &gap);)
            for (int64_t rank = gap.first; rank <= gap.last; rank++)
                DC_CHECK(c, rank < RANKS && unexplained[rank]-- > 0);
        DC_CHECK(c, job->launcher != NO_SIZE || dc_job_judge_launch(launch) != DC_LAUNCH_WHOLE);
    }
    for (size_t rank = 0; rank < RANKS && job->launcher != NO_SIZE; rank++)
        DC_CHECK(c, unexplained[rank] == 0);
    dc_cover(c, "a whole launch could hide another's loss",
             job->launcher >= BY_STARTER && job->lost && job->sizes[1] == job->sizes[0]);
}

DC_PROPERTY(report_sharing, 2000)
{
    true_job job = draw_job(c);
    records seen = {.count = 0};
    for (size_t i = 0; i < job.count; i++)
        if (!job.ranks[i].is_lost)
            record_rank(&job, &job.ranks[i], &seen);
    dc_job judged = {.processes = seen.processes, .process_count = seen.count};
    heap taken = {.count = 0};
    size_t raised = 0;
    dc_job_judge(&judged, &(dc_leniency){0}, &(dc_job_storage){take, &taken},
                 &(dc_job_sink){count_sharers, &raised});
    check_sharing(c, &job, &seen, raised);
    check_missing(c, &job, &judged);
    while (taken.count > 0)
        free(taken.blocks[--taken.count]);
}
