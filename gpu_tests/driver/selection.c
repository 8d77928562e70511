/* How many devices a process has, and which is current: everyone must give the same answer. None
 * of the masks leads to a context, so those that name a GPU outside a job's share do no harm. */
#include <string.h>

#include "gpu_tests/driver/checks.h"
#include "ref/devid.h"
#include "ref/mask.h"

#define NO_ANSWER (-2)

typedef struct {
    char text[96];
} variable;

static variable assignment(const char *name, int value, const char *rest)
{
    variable set;
    snprintf(set.text, sizeof set.text, "%s=%d%s", name, value, rest);
    return set;
}

static json_int_t probe(const setup *node, const char *const *variables, const char *word)
{
    child ran = child_run(variables, LIST(node->devcheck, "probe", word));
    const json_t *line = json_array_get(ran.records, 0);
    json_int_t answer = !ran.status && json_is_integer(line) ? json_integer_value(line) : NO_ANSWER;
    if (answer == NO_ANSWER) {
        tally(false, "`devcheck probe %s` answers", word);
        tally_explain(&ran);
    }
    child_free(&ran);
    return answer;
}

/* `mask` is then the only one, and may be NULL. */
typedef struct {
    const char *list[DC_MASK_COUNT + 2];
} masking;

static masking only_mask(const char *mask)
{
    masking variables = {.list[DC_MASK_COUNT] = mask};
    memcpy(variables.list, dc_masks, sizeof dc_masks);
    return variables;
}

static bool runtime_matches(const json_t *runtime, const dc_visible *wanted,
                            const dc_node_gpus *gpus)
{
    bool matches = runtime && number_at(runtime, "count") == wanted->count &&
                   number_at(runtime, "current") == (wanted->count ? 0 : -1);
    for (uint32_t ordinal = 0; matches && ordinal < wanted->count; ordinal++)
        matches =
            wanted->gpus[ordinal].gpu != DC_NONE &&
            !strcmp(text_in(runtime, "uuids", ordinal), gpus->uuids[wanted->gpus[ordinal].gpu]);
    return matches;
}

static void check_mask(const setup *node, const char *program, const dc_node_gpus *gpus,
                       const char *mask)
{
    static dc_visible wanted;
    dc_mask_apply(&(dc_process){.environment = LIST(mask)}, gpus, &wanted);
    masking variables = only_mask(mask);
    child ran = child_run(variables.list, LIST(program, "--query"));
    const json_t *runtime = child_record(&ran, "runtime");
    json_int_t probed = probe(node, variables.list, "num_devices");
    json_int_t current = probe(node, variables.list, "device_id");
    bool probe_matches = probed == (wanted.count ? (json_int_t)wanted.count : -1) &&
                         current == number_at(runtime, "current");
    if (!tally(runtime_matches(runtime, &wanted, gpus) && probe_matches,
               "%s: devices %lld (reference %u, probe %lld), current %lld (probe %lld)",
               mask ? mask : "no mask", number_at(runtime, "count"), wanted.count, probed,
               number_at(runtime, "current"), current))
        tally_explain(&ran);
    child_free(&ran);
}

void check_masks(const setup *node, const char *program)
{
    if (node->virtual_gpus) {
        tally_not_run("masks: virtual GPUs apply them with the reference that they would check");
        return;
    }
    child bare = child_run(only_mask(NULL).list, LIST(program, "--query"));
    const json_t *runtime = child_record(&bare, "runtime");
    const char *uuids[DC_NODE_GPUS_MAX];
    dc_node_gpus gpus = {.uuids = uuids};
    gpus.vendor = number_at(runtime, "type") == DC_TYPE_HIP ? DC_VENDOR_HIP : DC_VENDOR_CUDA;
    for (; gpus.count < number_at(runtime, "count") && gpus.count < DC_NODE_GPUS_MAX; gpus.count++)
        uuids[gpus.count] = text_in(runtime, "uuids", gpus.count);

    const char *name = dc_masks[gpus.vendor];
    int last = (int)gpus.count - 1;
    check_mask(node, program, &gpus, NULL);
    check_mask(node, program, &gpus, assignment(name, last, last > 0 ? ",0" : "").text);
    check_mask(node, program, &gpus, assignment(name, last, ",-1,0").text);
    check_mask(node, program, &gpus, assignment(name, last + 1, "").text);
    child_free(&bare);
}

static void check_answers(const setup *node, const char *program, const char *setting)
{
    static const char *const words[] = {"device_id", "num_devices", "num_threads", "max_threads"};
    child ran = child_run(LIST(setting), LIST(program, "--query"));
    const json_t *kokkos = child_record(&ran, "kokkos");
    if (!kokkos) {
        tally(false, "%s: Kokkos starts", setting);
        tally_explain(&ran);
    }
    for (size_t i = 0; kokkos && i < DC_COUNT(words); i++) {
        json_int_t probed = probe(node, LIST(setting), words[i]);
        if (json_object_get(kokkos, words[i]))
            tally(probed == number_at(kokkos, words[i]), "%s: %s is %lld (probe %lld)", setting,
                  words[i], number_at(kokkos, words[i]), probed);
        else
            tally_not_run("%s: this Kokkos cannot tell %s", setting, words[i]);
    }
    json_int_t current = number_at(child_record(&ran, "runtime"), "current");
    json_int_t probed = probe(node, LIST(setting), "device_id");
    tally(current == probed, "%s: the runtime's current device is %lld (probe %lld)", setting,
          current, probed);
    child_free(&ran);
}

void check_kokkos_answers(const setup *node, const char *program, int count)
{
    check_answers(node, program, assignment("KOKKOS_DEVICE_ID", count - 1, "").text);
    check_answers(node, program, assignment("OMPI_COMM_WORLD_LOCAL_RANK", count + 1, "").text);
    check_answers(node, program, "KOKKOS_NUM_THREADS=3");
}
