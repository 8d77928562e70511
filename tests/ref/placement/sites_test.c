/* Computing centres' launch recipes. None raises an error or a warning, and `bind` keeps to each.
 * A rank's variables follow its launcher's source, and a node its centre's guide; none of these was
 * captured at the site. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ref/job/node.h"
#include "ref/placement/choose.h"
#include "ref/placement/identity.h"
#include "tests/ref/placement/settings.h"

#define RANKS_MAX 24

/* In a rank's settings, @R is its number, @N the count of ranks, and @G its GPU. */

/* Slurm 24.11: setup_env() and env_array_for_step() in src/common/env.c, and
 * gres_common_gpu_set_env() in src/plugins/gres/common/gres_common.c. */
#define BATCH "SLURM_JOB_ID=7 SLURM_NODEID=0 SLURM_GPUS_ON_NODE=@N "
#define SRUN                                                                                       \
    BATCH "SLURM_STEP_ID=0 SLURM_LOCALID=@R SLURM_PROCID=@R SLURM_STEP_NUM_TASKS=@N "              \
          "SLURM_STEP_TASKS_PER_NODE=@N "
#define BOUND(how) "SLURM_TRES_BIND=gres/gpu:" how " SLURMD_TRES_BIND=gres/gpu:" how " "
#define GPU_PER_TASK "SLURM_TRES_PER_TASK=gres/gpu=1 SLURM_STEP_GPUS=@G "
/* Its src/plugins/mpi/cray_shasta/mpi_cray_shasta.c. */
#define PMI "PMI_LOCAL_RANK=@R PMI_LOCAL_SIZE=@N PMI_RANK=@R PMI_SIZE=@N "
#define SHASTA "PALS_APID=7.0 PALS_LOCAL_RANKID=@R PALS_RANKID=@R " PMI
/* ALCF's guides, "Running Jobs". */
#define PALS "PALS_APID=5e1 PALS_LOCAL_RANKID=@R PALS_LOCAL_SIZE=@N PALS_RANKID=@R "
/* flux-core's src/shell/task.c and src/shell/pmi/pmi.c. */
#define FLUX                                                                                       \
    "FLUX_JOB_ID=f2 FLUX_TASK_LOCAL_ID=@R FLUX_TASK_RANK=@R FLUX_JOB_SIZE=@N PMI_RANK=@R "         \
    "PMI_SIZE=@N "
/* As Open MPI 4.1's mpirun printed them. */
#define OMPI                                                                                       \
    "OMPI_COMM_WORLD_LOCAL_RANK=@R OMPI_COMM_WORLD_LOCAL_SIZE=@N OMPI_COMM_WORLD_RANK=@R "         \
    "OMPI_COMM_WORLD_SIZE=@N "
/* OLCF's Summit guide. */
#define JSRUN                                                                                      \
    "JSM_NAMESPACE_LOCAL_RANK=@R JSM_NAMESPACE_LOCAL_SIZE=@N JSM_NAMESPACE_RANK=@R "               \
    "JSM_NAMESPACE_SIZE=@N " OMPI

/* The CPUs beside each GPU. */
#define FRONTIER "48-63 48-63 16-31 16-31 0-15 0-15 32-47 32-47"
#define REVERSED "48-63 32-47 16-31 0-15"
#define QUARTERS "0-15 16-31 32-47 48-63"
#define THRICE(cpus) cpus " " cpus " " cpus " "
#define ALPS "0-71 72-143 144-215 216-287"

enum {
    CGROUPS = 1,    /* a task can open only its own GPU, which it knows as 0 */
    WRAPPER = 2,    /* a script sets each rank's mask */
    PARTITIONS = 4, /* three to a card, with one UUID and one address */
};

static const struct site {
    const char *name;
    dc_vendor vendor;
    unsigned flags;
    const char *node, *settings, *cpus, *gpus; /* the last two by local rank */
} sites[] = {
    {"Frontier, --gpus-per-task=1 --gpu-bind=closest", DC_VENDOR_HIP, 0, FRONTIER,
     SRUN SHASTA GPU_PER_TASK BOUND("closest") "ROCR_VISIBLE_DEVICES=@G",
     "1-7 9-15 17-23 25-31 33-39 41-47 49-55 57-63", "4 5 2 3 6 7 0 1"},
    {"LUMI-G, a mask by rank and the CPUs moved to fit", DC_VENDOR_HIP, WRAPPER, FRONTIER,
     SRUN SHASTA "SLURM_STEP_GPUS=0,1,2,3,4,5,6,7 ROCR_VISIBLE_DEVICES=@G", "49 57 17 25 1 9 33 41",
     "0 1 2 3 4 5 6 7"},
    {"Perlmutter, --gpu-bind=none and a mask of 3 minus the rank", DC_VENDOR_CUDA, WRAPPER,
     REVERSED, SRUN SHASTA BOUND("none") "SLURM_STEP_GPUS=0,1,2,3 CUDA_VISIBLE_DEVICES=@G",
     QUARTERS, "3 2 1 0"},
    {"Perlmutter, --gpu-bind=map_gpu", DC_VENDOR_CUDA, CGROUPS, REVERSED,
     SRUN SHASTA BOUND("map_gpu:3,2,1,0") "SLURM_STEP_GPUS=@G CUDA_VISIBLE_DEVICES=0", QUARTERS,
     "3 2 1 0"},
    {"Polaris, a mask of 3 minus the rank", DC_VENDOR_CUDA, WRAPPER, "24-31 16-23 8-15 0-7",
     PALS PMI "CUDA_VISIBLE_DEVICES=@G", "0-7 8-15 16-23 24-31", "3 2 1 0"},
    {"Aurora, a tile for each rank in the flat hierarchy", DC_VENDOR_LEVEL_ZERO, WRAPPER,
     THRICE("0-51 0-51") THRICE("52-103 52-103"),
     PALS "ZE_FLAT_DEVICE_HIERARCHY=FLAT ONEAPI_DEVICE_SELECTOR=opencl:gpu;level_zero:gpu "
          "ZE_AFFINITY_MASK=@G",
     "1-8 9-16 17-24 25-32 33-40 41-48 53-60 61-68 69-76 77-84 85-92 93-100",
     "0 1 2 3 4 5 6 7 8 9 10 11"},
    {"Summit, a resource set for each GPU", DC_VENDOR_CUDA, CGROUPS,
     THRICE("0-87") THRICE("88-175"), JSRUN "CUDA_VISIBLE_DEVICES=0", "0 4 8 88 92 96",
     "0 1 2 3 4 5"},
    {"Leonardo, --gpus-per-task=1", DC_VENDOR_CUDA, CGROUPS, "0-31 0-31 0-31 0-31",
     SRUN GPU_PER_TASK BOUND("per_task:1") "CUDA_VISIBLE_DEVICES=0", "0-7 8-15 16-23 24-31",
     "0 1 2 3"},
    {"Leonardo, mpirun in the batch shell", DC_VENDOR_CUDA, 0, "0-31 0-31 0-31 0-31",
     BATCH OMPI
     "SLURM_LOCALID=0 SLURM_PROCID=0 SLURM_JOB_GPUS=0,1,2,3 CUDA_VISIBLE_DEVICES=0,1,2,3",
     "0-7 8-15 16-23 24-31", "0 1 2 3"},
    {"Alps, --gpus-per-task=1", DC_VENDOR_CUDA, CGROUPS, ALPS,
     SRUN SHASTA GPU_PER_TASK BOUND("per_task:1") "CUDA_VISIBLE_DEVICES=0", ALPS, "0 1 2 3"},
    {"Alps, no mask", DC_VENDOR_CUDA, 0, ALPS, SRUN SHASTA, ALPS, "0 1 2 3"},
    {"Tuolumne, a mask from mpibind", DC_VENDOR_HIP, 0, "0-23 24-47 48-71 72-95",
     FLUX "ROCR_VISIBLE_DEVICES=@G", "0-23 24-47 48-71 72-95", "0 1 2 3"},
    {"Tuolumne in TPX mode", DC_VENDOR_HIP, PARTITIONS,
     THRICE("0-23") THRICE("24-47") THRICE("48-71") THRICE("72-95"), FLUX "ROCR_VISIBLE_DEVICES=@G",
     "0-7 8-15 16-23 24-31 32-39 40-47 48-55 56-63 64-71 72-79 80-87 88-95",
     "0 1 2 3 4 5 6 7 8 9 10 11"},
};

typedef struct {
    uint32_t count; /* of GPUs, and of ranks */
    struct {
        char uuid[16];
        dc_surroundings around;
        dc_job_gpu described;
    } gpus[RANKS_MAX];
    struct {
        int gpu;
        launch settings;
        dc_cpus cpus;
        dc_job_device devices[RANKS_MAX];
        dc_job_process process;
    } ranks[RANKS_MAX];
} played_node;

static const char *next_cpus(const char *text, dc_cpus *out)
{
    char word[32];
    size_t length = strcspn(text, " ");
    snprintf(word, sizeof word, "%.*s", (int)length, text);
    cr_assert_eq(dc_cpus_parse(word, out), DC_OK, "%s", text);
    return text + length + strspn(text + length, " ");
}

static void fill_in(const char *pattern, int rank, int size, int gpu, launch *out)
{
    char line[1024], *end = line;
    for (; *pattern; pattern++) {
        if (*pattern == '@') {
            char field = *++pattern;
            end += sprintf(end, "%d", field == 'R' ? rank : field == 'N' ? size : gpu);
        } else {
            *end++ = *pattern;
        }
    }
    *end = '\0';
    launch_add_line(out, line);
}

static void lay_out(const struct site *site, played_node *node)
{
    memset(node, 0, sizeof *node);
    for (const char *text = site->node; *text; node->count++) {
        __typeof__(&*node->gpus) gpu = &node->gpus[node->count];
        text = next_cpus(text, &gpu->around.beside);
        bool is_partition = site->flags & PARTITIONS;
        snprintf(gpu->uuid, sizeof gpu->uuid, "GPU-%02u", node->count / (is_partition ? 3 : 1));
        gpu->described =
            (dc_job_gpu){gpu->uuid, "", .around = &gpu->around, .is_partition = is_partition};
    }
    const char *cpus = site->cpus;
    char *gpus = (char *)site->gpus;
    for (int rank = 0; rank < (int)node->count; rank++) {
        cpus = next_cpus(cpus, &node->ranks[rank].cpus);
        node->ranks[rank].gpu = (int)strtol(gpus, &gpus, 10);
        fill_in(site->settings, rank, (int)node->count, node->ranks[rank].gpu,
                &node->ranks[rank].settings);
    }
}

/* What the checker would record of the rank, which uses the GPU that the site means it to. */
static dc_job_process *run_rank(const struct site *site, played_node *node, uint32_t index)
{
    __typeof__(&*node->ranks) rank = &node->ranks[index];
    dc_process settings = launch_process(&rank->settings, 0);
    bool is_confined = site->flags & CGROUPS;
    dc_visible visible;
    dc_mask_apply(&settings, &(dc_node_gpus){site->vendor, is_confined ? 1 : node->count, NULL},
                  &visible);
    for (uint32_t ordinal = 0; ordinal < visible.count; ordinal++) {
        int gpu = is_confined ? rank->gpu : visible.gpus[ordinal].gpu;
        rank->devices[ordinal] =
            (dc_job_device){&node->gpus[gpu].described, .ordinal = (int32_t)ordinal,
                            .number = dc_gpu_number(&settings, site->vendor, ordinal),
                            .is_used = gpu == rank->gpu, .has_default_work = gpu == rank->gpu};
    }
    dc_ranks ranks = dc_launcher_ranks(&settings);
    cr_expect_eq(ranks.local_rank, (int32_t)index, "%s", site->name);
    rank->process = (dc_job_process){
        .launcher = ranks.launcher,
        .rank = ranks.world_rank,
        .local_rank = ranks.local_rank,
        .evidence = {.has_kokkos = true, .has_witness = true, .has_gpu_work = true},
        .has_placement = true,
        .release = release_named("4.6"),
        .vendor = site->vendor,
        .settings = settings,
        .cpus = &rank->cpus,
        .threads = 1,
        .devices = rank->devices,
        .device_count = visible.count,
        .home = DC_NONE,
        .gpus_on_node = is_confined ? 1 : (int32_t)node->count};
    return &rank->process;
}

static void note_rule(void *rules, const dc_job_finding *finding)
{
    *(uint64_t *)rules |= UINT64_C(1) << finding->rule;
}

/* A bit for each rule that fires, advice too. */
static uint64_t judge(const struct site *site)
{
    static played_node played;
    static dc_job_node_gpu gpus[RANKS_MAX * RANKS_MAX];
    dc_job_process *processes[RANKS_MAX];
    lay_out(site, &played);
    dc_job_node node = {.processes = processes, .process_count = played.count, .gpus = gpus};
    for (uint32_t i = 0; i < played.count; i++) {
        processes[i] = run_rank(site, &played, i);
        processes[i]->node = &node;
    }
    uint64_t rules = 0;
    dc_job_list_gpus(&node);
    dc_job_judge_node(&node, &(dc_job_sink){note_rule, &rules});
    return rules;
}

Test(sites, no_recipe_raises_anything)
{
    EACH_ROW (site, sites)
        cr_expect_eq(judge(site), 0, "%s: rules %llx", site->name, (unsigned long long)judge(site));
}

Test(sites, a_recipe_that_is_spoilt_does)
{
    EACH_ROW (site, sites) {
        struct site spoilt = *site;
        spoilt.gpus = "0 0 0 0 0 0 0 0 0 0 0 0";
        cr_expect(judge(&spoilt) >> DC_RULE_GPU_SHARED & 1, "%s", site->name);
    }
}

/* Each rank in turn, as `bind` would choose: within the recipe, or with only `settings`. */
static void expect_bind_to_agree(const struct site *site, dc_policy policy, const char *settings)
{
    static played_node node;
    struct site launched = *site;
    launched.settings = settings ? settings : site->settings;
    launched.flags = settings ? 0 : site->flags;
    lay_out(&launched, &node);
    uint32_t claims[RANKS_MAX] = {0};
    for (uint32_t index = 0; index < node.count; index++) {
        const dc_job_process *rank = run_rank(&launched, &node, index);
        dc_choice_gpu gpus[RANKS_MAX];
        int numbers[RANKS_MAX];
        for (size_t i = 0; i < rank->device_count; i++) {
            numbers[i] = rank->device_count > 1 ? (int)i : node.ranks[index].gpu;
            gpus[i] = (dc_choice_gpu){dc_cpus_distance(rank->cpus, rank->devices[i].gpu->around),
                                      .running = claims[numbers[i]]};
        }
        const dc_choice choice = {policy, dc_launcher_ranks(&rank->settings),
                                  .masks_differ = launched.flags & WRAPPER, .gpus = gpus,
                                  .count = (uint32_t)rank->device_count};
        dc_reasons reasons = {0};
        int32_t ordinal = dc_choose_ordinal(&choice, &rank->settings, &reasons);
        cr_assert_neq(ordinal, DC_NONE, "%s: rank %u: %s", site->name, index,
                      spell_reasons(&reasons));
        cr_expect_eq(numbers[ordinal], node.ranks[index].gpu, "%s: rank %u", site->name, index);
        claims[numbers[ordinal]]++;
    }
}

Test(sites, bind_keeps_to_each_recipe_and_nearest_can_replace_it)
{
    EACH_ROW (site, sites) {
        expect_bind_to_agree(site, DC_POLICY_GUARD, NULL);
        expect_bind_to_agree(site, DC_POLICY_NEAREST, NULL);
        expect_bind_to_agree(site, DC_POLICY_NEAREST, OMPI);
    }
}
