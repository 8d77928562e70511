/* Writes the run directory of a job that never ran: eight ranks and eight GPUs to a node, laid out
 * as on Frontier, with a few nodes that went wrong. Every rank sees all eight GPUs and has counts
 * of its own, which is the costly case for `devcheck report`. */
#include <err.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "ref/devid.h"
#include "ref/setting.h"

#define PER_NODE 8

typedef struct {
    unsigned node, local_rank, nodes;
    unsigned gpu;
    bool has_stray;
    uint64_t steps;
} rank;

static const unsigned nearest_gpu[PER_NODE] = {4, 5, 2, 3, 6, 7, 0, 1};

static uint32_t scramble(uint32_t number)
{
    number = (number ^ number >> 15 ^ 0x5D1C) * 0x9E3779B1u;
    number = (number ^ number >> 13) * 0x2C9277B5u;
    return number ^ number >> 16;
}

static rank plan(unsigned node, unsigned local_rank, unsigned nodes)
{
    rank planned = {node,  local_rank,
                    nodes, nearest_gpu[local_rank],
                    false, 20000 + scramble(node * PER_NODE + local_rank) % 10000};
    if (scramble(node) % 256 == 0 || node == 2)
        planned.gpu = nearest_gpu[local_rank < 4 ? local_rank / 2 * 2 : local_rank];
    else if (node % 1024 >= 640 && node % 1024 < 704) /* half a cabinet that goes by index */
        planned.gpu = local_rank;
    else if (scramble(node) % 256 == 1)
        planned.has_stray = planned.gpu != 0;
    return planned;
}

static void write_placement(FILE *file, const rank *own)
{
    static const unsigned buses[PER_NODE] = {0xc1, 0xc6, 0xc9, 0xce, 0xd1, 0xd6, 0xd9, 0xde};
    static const unsigned first_near[PER_NODE] = {48, 48, 16, 16, 0, 0, 32, 32};
    unsigned world_rank = own->node * PER_NODE + own->local_rank;
    fprintf(file,
            "{\"record\":\"placement\",\"time\":%" PRIu64 ",\"launch\":\"2741190.0\","
            "\"cpus\":\"%u-%u\",\"variables\":[\"SLURM_LOCALID=%u\",\"SLURM_PROCID=%u\","
            "\"SLURM_NODEID=%u\",\"SLURM_STEP_NUM_TASKS=%u\","
            "\"SLURM_STEP_TASKS_PER_NODE=8(x%u)\"],\"flags\":[\"--kokkos-device-id=%u\"]}\n",
            UINT64_C(1750000000000000) + own->steps, own->local_rank * 8 + 1,
            own->local_rank * 8 + 7, own->local_rank, world_rank, own->node, own->nodes * PER_NODE,
            own->nodes, own->gpu);
    fputs("{\"record\":\"gpus\",\"type\":2,\"on_node\":null,\"visible\":[", file);
    for (unsigned gpu = 0; gpu < PER_NODE; gpu++) {
        uint32_t name = scramble(own->node * PER_NODE + gpu);
        fprintf(file,
                "%s{\"uuid\":\"GPU-%08x-5d1c-4e0b-9a27-0000%08x\",\"pci\":\"0000:%02x:00.0\","
                "\"name\":\"Generated GPU\",\"cpus\":\"%u-%u\",\"package_cpus\":\"0-63\"}",
                gpu ? "," : "", name, scramble(name), buses[gpu], first_near[gpu],
                first_near[gpu] + 15);
    }
    fputs("]}\n", file);
}

/* What the checker writes after `steps` steps, each of three kernels and a fence. */
static void write_counts(FILE *file, const rank *own, uint64_t steps)
{
    if (own->gpu != 0)
        fprintf(file,
                "{\"record\":\"finding\",\"rule\":\"fence-without-device\",\"index\":0,"
                "\"count\":%" PRIu64 ",\"call\":\"fence\",\"label\":\"halo exchange\","
                "\"region\":null,\"reported\":%u,\"expected\":%u,\"ordinal\":%u,\"stream\":14,"
                "\"expected_stream\":null}\n",
                steps, 0x02000002, 0x02000002 + (own->gpu << DC_DEVICE_SHIFT), own->gpu);
    for (unsigned instance = 1; instance <= 2 && (steps == 1 || steps == own->steps); instance++)
        fprintf(file,
                "{\"record\":\"instance\",\"type\":2,\"instance\":%u,\"device\":%u,\"ordinal\":%u,"
                "\"stream\":%u,\"kernels\":%" PRIu64 ",\"fences\":%" PRIu64 "}\n",
                instance, own->gpu, own->gpu, 12 + instance, steps * (3 - instance),
                steps * (instance - 1));
    fprintf(file,
            "{\"record\":\"totals\",\"events\":%" PRIu64 ",\"kernels\":%" PRIu64
            ",\"fences\":%" PRIu64 ",\"witnessed\":%" PRIu64 ",\"launches\":%" PRIu64
            ",\"outside\":0,\"types\":[2],\"used\":[%u],\"entered_region\":false}\n",
            8 * steps, 3 * steps, steps, 3 * steps, 3 * steps, own->gpu);
}

static void write_rank(const char *directory, rank own)
{
    char path[PATH_MAX];
    unsigned pid = 4000 + own.local_rank;
    snprintf(path, sizeof path, "%s/node%05u.%u.0.jsonl", directory, own.node + 1, pid);
    FILE *file = fopen(path, "wx");
    if (!file)
        err(1, "%s", path);
    fprintf(file,
            "{\"record\":\"process\",\"format\":1,\"job\":\"generated\",\"host\":\"node%05u\","
            "\"pid\":%u,\"interface\":20240906,\"witness\":\"cupti\",\"virtual\":false,"
            "\"repair\":false,\"forbid_default_instance\":false,\"forked\":false}\n",
            own.node + 1, pid);
    write_placement(file, &own);
    fputs("{\"record\":\"kokkos\",\"version\":\"4.6.1\"}\n", file);
    for (uint64_t steps = 1; steps < own.steps; steps *= 2)
        write_counts(file, &own, steps);
    write_counts(file, &own, own.steps);
    fprintf(file,
            "{\"record\":\"contexts\",\"time\":%" PRIu64 ",\"ordinals\":[%s%u]}\n"
            "{\"record\":\"end\"}\n",
            UINT64_C(1750000600000000) + own.steps, own.has_stray ? "0," : "", own.gpu);
    if (fclose(file) != 0)
        err(1, "%s", path);
}

int main(int argc, char **argv)
{
    int64_t nodes;
    if (argc != 3 || dc_setting_integer(argv[2], 1, 99999, &nodes) != DC_OK)
        errx(2, "usage: generate NEW-DIRECTORY NODES");
    if (mkdir(argv[1], 0777) != 0)
        err(2, "%s", argv[1]);
    for (unsigned node = 0; node < nodes; node++)
        for (unsigned local_rank = 0; local_rank < PER_NODE; local_rank++)
            write_rank(argv[1], plan(node, local_rank, (unsigned)nodes));
    return 0;
}
