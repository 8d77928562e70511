#include "src/sim/model/node.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "src/sim/model/process.h"

const int devcheck_sim_loaded = 1;
sim_node sim_visible;

static long number_in(const char *variable, long otherwise, long max)
{
    const char *text = getenv(variable);
    if (!text)
        return otherwise;
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < 0 || number > max)
        sim_stop("%s=%s is not from 0 to %ld", variable, text, max);
    return number;
}

static const char *next_entry(const char *entry)
{
    const char *comma = strchr(entry, ',');
    return comma ? comma + 1 : NULL;
}

static void read_pci(const char *text, sim_gpu *gpu)
{
    char *end;
    gpu->domain = (unsigned)strtoul(text, &end, 16);
    gpu->bus = (unsigned)strtoul(end + (*end == ':'), &end, 16);
    gpu->slot = (unsigned)strtoul(end + (*end == ':'), &end, 16);
}

/* With "host", each node of a job has UUIDs of its own. */
static uint64_t node_number(void)
{
    const char *given = getenv("DEVCHECK_SIM_NODE");
    if (!given || strcmp(given, "host") != 0)
        return (uint64_t)number_in("DEVCHECK_SIM_NODE", 0, INT32_MAX);
    char host[256] = "";
    uint64_t number = 0;
    gethostname(host, sizeof host - 1);
    for (const char *c = host; *c; c++)
        number = number * 257 + (unsigned char)*c;
    return number;
}

void sim_node_unmasked(sim_node *node)
{
    *node = (sim_node){.count = (int)number_in("DEVCHECK_SIM_GPUS", 1, SIM_GPUS_MAX)};
    uint64_t state = node_number();
    const char *pci = getenv("DEVCHECK_SIM_PCI");
    for (int g = 0; g < node->count; g++) {
        sim_gpu *gpu = &node->gpus[g];
        for (int i = 0; i < 16; i++) {
            state = state * 6364136223846793005u + 1442695040888963407u;
            gpu->uuid[i] = i == 1 ? (unsigned char)g : (unsigned char)(state >> 56);
            snprintf(gpu->hex + 2 * i, 3, "%02x", gpu->uuid[i]);
        }
        gpu->index = g;
        gpu->bus = (unsigned)g + 1;
        if (pci) {
            read_pci(pci, gpu);
            pci = next_entry(pci);
        }
    }
}

int sim_node_find_pci(const sim_node *node, const char *address)
{
    sim_gpu wanted;
    read_pci(address, &wanted);
    for (int g = 0; g < node->count; g++) {
        const sim_gpu *gpu = &node->gpus[g];
        if (gpu->domain == wanted.domain && gpu->bus == wanted.bus && gpu->slot == wanted.slot)
            return g;
    }
    return -1;
}

bool devcheck_sim_near_cpus(const char *address, char *list, size_t size)
{
    sim_node node;
    sim_node_unmasked(&node);
    int index = sim_node_find_pci(&node, address);
    const char *entry = getenv("DEVCHECK_SIM_CPUS");
    for (int g = 0; g < index && entry; g++) {
        entry = strchr(entry, ':');
        entry = entry ? entry + 1 : NULL;
    }
    return index >= 0 && entry && snprintf(list, size, "%.*s", (int)strcspn(entry, ":"), entry) > 0;
}

static bool starts_uuid(const char *digits, const sim_gpu *gpu)
{
    const char *expected = gpu->hex;
    for (; *digits && *digits != ','; digits++)
        if (*digits != '-' && tolower((unsigned char)*digits) != *expected++)
            return false;
    return expected != gpu->hex;
}

static int find_uuid(const sim_node *node, const char *digits)
{
    int found = -1, matches = 0;
    for (int g = 0; g < node->count; g++) {
        if (starts_uuid(digits, &node->gpus[g])) {
            found = g;
            matches++;
        }
    }
    return matches == 1 ? found : -1;
}

static int find_entry(const sim_node *node, const char *entry)
{
    if (!strncmp(entry, "GPU-", 4))
        return find_uuid(node, entry + 4);
    char *end;
    long index = strtol(entry, &end, 10);
    return end != entry && index >= 0 && index < node->count ? (int)index : -1;
}

typedef enum {
    REPEAT_REFUSED,
    REPEAT_ENDS_LIST,
    REPEAT_SKIPPED
} on_repeat;

static void apply_mask(sim_node *node, const char *mask, on_repeat repeat)
{
    if (!mask)
        return;
    sim_node left = {0};
    bool taken[SIM_GPUS_MAX] = {false};
    bool began_with_uuid = !strncmp(mask, "GPU-", 4);
    for (const char *entry = mask; entry; entry = next_entry(entry)) {
        int g = find_entry(node, entry);
        bool changes_kind =
            repeat == REPEAT_REFUSED && began_with_uuid != !strncmp(entry, "GPU-", 4);
        if (g < 0 || changes_kind || (taken[g] && repeat == REPEAT_ENDS_LIST))
            break;
        left.named_twice |= taken[g] && repeat == REPEAT_REFUSED;
        if (!taken[g])
            left.gpus[left.count++] = node->gpus[g];
        taken[g] = true;
    }
    *node = left;
}

void sim_node_for_cuda(sim_node *out)
{
    sim_node_unmasked(out);
    apply_mask(out, getenv("CUDA_VISIBLE_DEVICES"), REPEAT_REFUSED);
}

void sim_node_for_hip(sim_node *out)
{
    sim_node_unmasked(out);
    apply_mask(out, getenv("ROCR_VISIBLE_DEVICES"), REPEAT_ENDS_LIST);
    const char *mask = getenv("HIP_VISIBLE_DEVICES");
    if (!mask || !*mask)
        mask = getenv("CUDA_VISIBLE_DEVICES");
    apply_mask(out, mask && *mask ? mask : NULL, REPEAT_SKIPPED);
}
