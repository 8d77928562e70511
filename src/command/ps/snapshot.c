#include "src/command/ps/snapshot.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "ref/placement/identity.h"
#include "ref/placement/running.h"
#include "src/base/system/cpus.h"
#include "src/command/ps/holder.h"
#include "src/command/verdict/json.h"

#define OTHERS_LISTED 4 /* of a GPU's holders in other jobs */

typedef struct {
    dc_monitor monitor;
    DC_LIST(dc_holder) holders;
    json_t *gpus; /* each as a `gpus` record lists it */
    char host[256];
    int64_t now;
} node;

static int compare_holds(const void *first, const void *second)
{
    const dc_monitor_hold *a = first, *b = second;
    if (a->pid != b->pid)
        return a->pid < b->pid ? -1 : 1;
    return (a->gpu > b->gpu) - (a->gpu < b->gpu);
}

static void read_holders(node *n)
{
    const dc_monitor_hold *holds = n->monitor.holds.items;
    for (size_t first = 0, end = 0; first < n->monitor.holds.count; first = end) {
        while (end < n->monitor.holds.count && holds[end].pid == holds[first].pid)
            end++;
        dc_holder holder = {holds[first].pid, &holds[first], .hold_count = end - first};
        if (dc_holder_read(&holder))
            *DC_APPEND(n->holders) = holder;
    }
}

static void set_cpus(json_t *object, const char *key, const dc_cpus *cpus)
{
    char *text = dc_cpus_spell(cpus);
    if (text && *text)
        json_object_set_new(object, key, json_string(text));
    free(text);
}

static json_t *describe_gpu(const dc_monitor *monitor, const dc_monitor_gpu *gpu)
{
    json_t *described =
        json_pack("{s:o, s:o, s:o, s:o, s:b}", "uuid", dc_json_text(gpu->uuid), "pci",
                  dc_json_text(gpu->pci), "name", dc_json_text(gpu->name), "number",
                  dc_json_number(gpu->number), "partition", gpu->is_partition);
    dc_surroundings around = {.beside = gpu->beside};
    if (!monitor->is_simulated)
        dc_cpus_around_device(gpu->pci, &around);
    set_cpus(described, "cpus", &around.beside);
    set_cpus(described, "package_cpus", &around.package);
    return described;
}

static const dc_monitor_hold *hold_on(const dc_holder *holder, uint32_t gpu)
{
    for (size_t i = 0; i < holder->hold_count; i++)
        if (holder->holds[i].gpu == gpu)
            return &holder->holds[i];
    return NULL;
}

static json_t *name_holder(const dc_holder *holder)
{
    return json_pack("{s:I, s:o}", "pid", (json_int_t)holder->pid, "name",
                     dc_json_word(holder->name));
}

static bool is_same_job(const dc_holder *a, const dc_holder *b)
{
    return a->scope && b->scope && !strcmp(a->scope, b->scope);
}

/* The holders of a GPU in other jobs. Sets *has_peers if another process of this job holds it. */
static json_t *list_others(const node *n, const dc_holder *holder, uint32_t gpu, bool *has_peers)
{
    json_t *others = json_array();
    DC_EACH (other, n->holders) {
        if (other == holder || !hold_on(other, gpu))
            continue;
        if (is_same_job(other, holder))
            *has_peers = true;
        else if (json_array_size(others) < OTHERS_LISTED)
            json_array_append_new(others, name_holder(other));
    }
    return others;
}

static void add_gpu_records(const node *n, const dc_holder *holder, json_t *records)
{
    const char *uuids[DC_NODE_GPUS_MAX];
    dc_running_gpu gpus[DC_NODE_GPUS_MAX];
    json_t *others = json_array();
    uint32_t count = n->monitor.gpus.count < DC_NODE_GPUS_MAX ? (uint32_t)n->monitor.gpus.count
                                                              : DC_NODE_GPUS_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const dc_monitor_hold *hold = hold_on(holder, i);
        uuids[i] = n->monitor.gpus.items[i].uuid;
        gpus[i] = (dc_running_gpu){.is_held = hold, .bytes = hold ? hold->bytes : 0};
        json_array_append_new(others, list_others(n, holder, i, &gpus[i].has_peers));
    }
    dc_running_view view;
    dc_running_see(&holder->settings, &(dc_node_gpus){n->monitor.vendor, count, uuids}, gpus,
                   &view);

    json_t *visible = json_array(), *used = json_array(), *contexts = json_array();
    for (uint32_t ordinal = 0; ordinal < view.count; ordinal++) {
        uint32_t index = view.gpus[ordinal];
        const dc_monitor_hold *hold = hold_on(holder, index);
        json_t *gpu = json_copy(json_array_get(n->gpus, index));
        json_object_set(gpu, "others", json_array_get(others, index));
        if (hold) {
            json_object_set_new(gpu, "mps", json_boolean(hold->through_mps));
            json_object_set_new(gpu, "bytes",
                                dc_json_number(hold->bytes ? (int64_t)hold->bytes : DC_NONE));
            json_array_append_new(contexts, json_integer(ordinal));
        }
        if (dc_running_uses(gpus, count, index))
            json_array_append_new(used, json_integer(ordinal));
        json_array_append_new(visible, gpu);
    }
    json_decref(others);
    int type = (int)n->monitor.type;
    json_array_append_new(records, json_pack("{s:s, s:i, s:i, s:o}", "record", "gpus", "type", type,
                                             "on_node", (int)count, "visible", visible));
    json_array_append_new(
        records, json_pack("{s:s, s:i, s:o}", "record", "work", "type", type, "used", used));
    json_array_append_new(records,
                          json_pack("{s:s, s:i, s:I, s:o}", "record", "contexts", "type", type,
                                    "time", (json_int_t)n->now, "ordinals", contexts));
}

static json_t *list_records(const node *n, const dc_holder *holder)
{
    json_t *variables = json_array();
    for (const char *const *entry = holder->settings.environment; *entry; entry++)
        json_array_append_new(variables, dc_json_text(*entry));
    json_t *process =
        json_pack("{s:s, s:i, s:o, s:I, s:s, s:b, s:b, s:o, s:o}", "record", "process", "format", 1,
                  "host", dc_json_text(n->host), "pid", (json_int_t)holder->pid, "witness",
                  n->monitor.name, "snapshot", true, "simulated", n->monitor.is_simulated,
                  "program", dc_json_word(holder->program), "scope", dc_json_word(holder->scope));
    json_t *placement =
        json_pack("{s:s, s:I, s:o, s:o, s:o, s:I, s:o, s:[]}", "record", "placement", "time",
                  (json_int_t)holder->started, "launch", dc_json_word(holder->launch.text),
                  "starter", dc_json_word(holder->starter.text), "cpus", dc_json_word(holder->cpus),
                  "threads", (json_int_t)holder->threads, "variables", variables, "flags");
    json_t *records = json_pack("[o, o]", process, placement);
    add_gpu_records(n, holder, records);
    json_array_append_new(records, json_pack("{s:s}", "record", "end"));
    return records;
}

static json_t *describe_unread(const node *n, const dc_holder *holder)
{
    json_t *gpus = json_array();
    for (size_t i = 0; i < holder->hold_count; i++)
        json_array_append(gpus,
                          json_object_get(json_array_get(n->gpus, holder->holds[i].gpu), "uuid"));
    json_t *described = name_holder(holder);
    json_object_set_new(described, "why", dc_json_text(holder->why_unread));
    json_object_set_new(described, "gpus", gpus);
    return described;
}

static void read_node(node *n)
{
    dc_monitor_read(&n->monitor);
    DC_SORT(n->monitor.holds, compare_holds);
    read_holders(n);
}

static void free_node(node *n)
{
    DC_EACH (holder, n->holders)
        dc_holder_free(holder);
    free(n->holders.items);
    dc_monitor_free(&n->monitor);
}

json_t *dc_snapshot_take(void)
{
    node n = {.gpus = json_array()};
    gethostname(n.host, sizeof n.host - 1);
    read_node(&n);
    n.now = dc_holder_now();
    DC_EACH (gpu, n.monitor.gpus)
        json_array_append_new(n.gpus, describe_gpu(&n.monitor, gpu));

    json_t *processes = json_array(), *unreadable = json_array();
    DC_EACH (holder, n.holders) {
        if (*holder->why_unread)
            json_array_append_new(unreadable, describe_unread(&n, holder));
        else
            json_array_append_new(processes, list_records(&n, holder));
    }
    json_t *document =
        json_pack("{s:i, s:{s:o, s:o, s:o, s:o, s:o}}", "format", 1, "snapshot", "host",
                  dc_json_text(n.host), "trouble", dc_json_word(n.monitor.trouble), "gpus", n.gpus,
                  "processes", processes, "unreadable", unreadable);
    free_node(&n);
    return document;
}

json_t *dc_snapshot_list_holders(void)
{
    node n = {0};
    read_node(&n);
    json_t *by_uuid = json_object();
    for (uint32_t gpu = 0; gpu < n.monitor.gpus.count && !*n.monitor.trouble; gpu++) {
        const dc_monitor_gpu *listed = &n.monitor.gpus.items[gpu];
        bool has_peers;
        if (!dc_gpu_needs_number(
                &(dc_gpu_identity){listed->uuid, "", DC_NONE, listed->is_partition}))
            json_object_set_new(by_uuid, listed->uuid,
                                list_others(&n, &(dc_holder){0}, gpu, &has_peers));
    }
    free_node(&n);
    return by_uuid;
}
