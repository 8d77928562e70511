#include "tests/ref/job/jobs.h"

#include <stdio.h>
#include <stdlib.h>

#define PROCESSES_MAX 80

dc_job job;
dc_leniency leniency;
dc_job_gpu gpus[GPUS];
dc_job_finding findings[4 * PROCESSES_MAX];
size_t finding_count;

static dc_job_process processes[PROCESSES_MAX];
static dc_job_device devices[PROCESSES_MAX][GPUS + 1];
static struct {
    unsigned char *start, *end;
} blocks[256];
static size_t block_count;
static bool is_judged;

/* Fills what lies past the end of each list. No bool and no pointer holds it. */
#define POISON 0xAA

static void *take(void *context, size_t count, size_t size)
{
    (void)context;
    cr_assert(block_count < DC_COUNT(blocks));
    unsigned char *block = calloc(count + 1, size);
    blocks[block_count].start = block;
    blocks[block_count++].end = memset(block + count * size, POISON, size);
    return block;
}

void reset(void)
{
    static const char *const names[][2] = {
        {"GPU-d", "0:1"}, {"GPU-c", "0:2"}, {"GPU-b", "0:3"}, {"GPU-a", "0:4"}};
    while (block_count > 0)
        free(blocks[--block_count].start);
    job = (dc_job){.processes = processes};
    leniency = (dc_leniency){0};
    finding_count = 0;
    is_judged = false;
    for (size_t i = 0; i < GPUS; i++)
        gpus[i] = (dc_job_gpu){.uuid = names[i][0], .pci = names[i][1]};
}

dc_job_process *add_rank(int64_t rank, int32_t used)
{
    static const char *const none[] = {NULL};
    size_t index = job.process_count++;
    memset(&processes[index + 1], POISON, sizeof *processes);
    memset(&devices[index][GPUS], POISON, sizeof **devices);
    devices[index][GPUS].type = DC_TYPE_CUDA;
    for (int32_t i = 0; i < GPUS; i++)
        devices[index][i] = (dc_job_device){.gpu = &gpus[i],
                                            .ordinal = i,
                                            .number = i,
                                            .type = DC_TYPE_CUDA,
                                            .is_used = i == used,
                                            .has_context = i == used,
                                            .has_default_work = i == used};
    processes[index] = (dc_job_process){.host = "a",
                                        .pid = (int64_t)index,
                                        .launch_name = "x",
                                        .rank = rank,
                                        .size = DC_NONE,
                                        .local_rank = rank,
                                        .started = 10,
                                        .ended = 20,
                                        .evidence = {.has_kokkos = true,
                                                     .dialect = DC_DIALECT_FULL,
                                                     .kernels = 1,
                                                     .witnessed_kernels = used != DC_NONE,
                                                     .has_witness = true,
                                                     .has_gpu_work = used != DC_NONE,
                                                     .visible_devices = GPUS},
                                        .has_placement = true,
                                        .tells_contexts = true,
                                        .has_contexts = true,
                                        .release = dc_release_detect(20240906, "4.6.1"),
                                        .settings = {.environment = none},
                                        .threads = 1,
                                        .devices = devices[index],
                                        .device_count = GPUS,
                                        .home = DC_NONE,
                                        .gpus_on_node = DC_NONE};
    return &processes[index];
}

dc_job_process *add_lone(int32_t used, int64_t started, int64_t ended)
{
    dc_job_process *process = add_rank(DC_NONE, used);
    process->launch_name = NULL;
    process->started = started;
    process->ended = ended;
    return process;
}

const dc_cpus *cpus(const char *list)
{
    dc_cpus *set = take(NULL, 1, sizeof *set);
    cr_assert_eq(dc_cpus_parse(list, set), DC_OK);
    return set;
}

const dc_surroundings *around(const char *beside, const char *package)
{
    dc_surroundings *sets = take(NULL, 1, sizeof *sets);
    sets->beside = *cpus(beside);
    sets->package = *cpus(package);
    return sets;
}

static void keep(void *context, const dc_job_finding *finding)
{
    (void)context;
    cr_assert(finding_count < DC_COUNT(findings));
    findings[finding_count++] = *finding;
}

void judge(void)
{
    if (!is_judged)
        dc_job_judge(&job, &leniency, &(dc_job_storage){take, NULL}, &(dc_job_sink){keep, NULL});
    is_judged = true;
    for (size_t i = 0; i < block_count; i++)
        cr_assert_eq(*blocks[i].end, POISON, "the judge wrote past its block %zu", i);
}

const char *raised(dc_rule rule)
{
    static char text[1024];
    judge();
    size_t length = 0;
    *text = '\0';
    for (const dc_job_finding *each = findings; each < findings + finding_count; each++)
        if (each->rule == rule)
            length += (size_t)snprintf(text + length, sizeof text - length, "%s%td:%c:%d",
                                       length ? " " : "", each->process - processes,
                                       "wea"[each->severity], (int)each -> count);
    return text;
}

const dc_job_finding *first_of(dc_rule rule)
{
    judge();
    size_t index = 0;
    while (index < finding_count && findings[index].rule != rule)
        index++;
    cr_assert(index < finding_count, "%s did not fire", dc_rules[rule].id);
    return &findings[index];
}
