#include "src/command/probe/view.h"

#include <stdlib.h>
#include <unistd.h>

#include "ref/launcher.h"
#include "ref/mask.h"
#include "src/base/system/cpus.h"
#include "src/base/text/escape.h"
#include "src/inprocess/runtime/gpus.h"

static json_t *list_cpus(void)
{
    dc_cpus cpus = dc_cpus_of_thread(0);
    char *text = dc_cpus_spell(&cpus);
    json_t *list = dc_json_text(text);
    free(text);
    return list;
}

static void add_setting(json_t *settings, const dc_process *process, const char *name)
{
    const char *value = dc_process_value(dc_process_find(process, name));
    if (value)
        json_object_set_new(settings, name, dc_json_text(value));
}

static json_t *list_masks(const dc_process *process)
{
    json_t *masks = json_object();
    for (size_t i = 0; i < DC_MASK_COUNT; i++)
        add_setting(masks, process, dc_masks[i]);
    add_setting(masks, process, "KOKKOS_VISIBLE_DEVICES");
    return masks;
}

static json_t *list_gpus(const dc_gpus *gpus)
{
    json_t *list = json_array();
    for (uint32_t ordinal = 0; ordinal < gpus->count; ordinal++) {
        const dc_gpu *gpu = &gpus->gpus[ordinal];
        json_array_append_new(list,
                              json_pack("{s:i, s:o, s:o, s:o}", "ordinal", (int)ordinal, "uuid",
                                        dc_json_text(gpu->uuid), "pci", dc_json_text(gpu->pci),
                                        "name", dc_json_text(gpu->name)));
    }
    return list;
}

json_t *dc_view_take(const dc_process *process)
{
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    dc_ranks ranks = dc_launcher_ranks(process);
    dc_gpus gpus;
    dc_gpus_list(DC_GPUS_LOAD, &gpus);

    json_t *view = json_pack("{s:i, s:o, s:s?}", "format", 1, "host", dc_json_text(host),
                             "launcher", ranks.launcher ? ranks.launcher->name : NULL);
    json_object_set_new(view, "world_rank", dc_json_number(ranks.world_rank));
    json_object_set_new(view, "world_size", dc_json_number(ranks.world_size));
    json_object_set_new(view, "local_rank", dc_json_number(ranks.local_rank));
    json_object_set_new(view, "local_size", dc_json_number(ranks.local_size));
    json_object_set_new(view, "cpus", list_cpus());
    json_object_set_new(view, "masks", list_masks(process));
    json_object_set_new(view, "gpus", list_gpus(&gpus));
    json_object_set_new(view, "virtual", json_boolean(gpus.is_virtual));
    json_object_set_new(view, "why_no_gpu", dc_json_text(gpus.count ? NULL : gpus.why_none));
    return view;
}

static void print_value(FILE *stream, const char *before, const json_t *value)
{
    fputs(before, stream);
    if (json_is_string(value))
        dc_escape_print(stream, DC_FOR_TERMINAL, json_string_value(value));
    else if (json_is_integer(value))
        fprintf(stream, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else
        fputc('?', stream);
}

void dc_view_print(const json_t *view, FILE *stream)
{
    print_value(stream, "", json_object_get(view, "host"));
    if (!json_is_null(json_object_get(view, "launcher"))) {
        print_value(stream, "  rank ", json_object_get(view, "world_rank"));
        print_value(stream, "/", json_object_get(view, "world_size"));
        print_value(stream, "  local ", json_object_get(view, "local_rank"));
        print_value(stream, "/", json_object_get(view, "local_size"));
    }
    print_value(stream, "  cpus ", json_object_get(view, "cpus"));

    const char *name;
    size_t ordinal;
    json_t *value, *masks = json_object_get(view, "masks"), *gpus = json_object_get(view, "gpus");
    if (json_object_size(masks) == 0)
        fputs("  no mask", stream);
    json_object_foreach (masks, name, value) {
        fprintf(stream, "  %s", name);
        print_value(stream, "=", value);
    }
    if (json_array_size(gpus) == 0)
        print_value(stream, "  no GPU: ", json_object_get(view, "why_no_gpu"));
    json_array_foreach (gpus, ordinal, value) {
        fprintf(stream, "  [%zu]", ordinal);
        print_value(stream, " ", json_object_get(value, "uuid"));
        print_value(stream, " ", json_object_get(value, "pci"));
    }
    fputs(json_is_true(json_object_get(view, "virtual")) ? "  (virtual)\n" : "\n", stream);
}
