/* The report as JSON. The nodes are made and written one at a time, to keep memory small. */
#include "src/command/job/names.h"
#include "src/command/report/report.h"

static json_t *marks_json(unsigned marks)
{
    json_t *names = json_array();
    for (unsigned i = 0; i < DC_MARK_COUNT; i++)
        if (marks >> i & 1)
            json_array_append_new(names, json_string(dc_mark_names[i]));
    return names;
}

static json_t *instance_json(const dc_stored_instance *instance)
{
    return json_pack(
        "{s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "type", dc_devid_type_name((uint32_t)instance->type),
        "instance", dc_json_number(instance->instance), "device", dc_json_number(instance->device),
        "ordinal", dc_json_number(instance->ordinal), "stream", dc_json_number(instance->stream),
        "kernels", dc_json_number(instance->kernels), "fences", dc_json_number(instance->fences));
}

static json_t *process_json(const dc_job_process *process, const dc_stored_process *details)
{
    json_t *used = json_array(), *instances = json_array(), *settings = json_array();
    DC_EACH_OF (device, process->devices, process->device_count)
        if (device->is_used)
            json_array_append_new(
                used, json_pack("{s:i, s:s, s:o}", "ordinal", (int)(device->ordinal), "uuid",
                                device->gpu->uuid, "kernels",
                                dc_json_number(dc_stored_kernels(details, process, device))));
    DC_EACH_OF (instance, details->instances, details->instance_count)
        json_array_append_new(instances, instance_json(instance));
    for (const char *const *entry = process->settings.environment; entry && *entry; entry++)
        json_array_append_new(settings, json_string(*entry));
    for (const char *const *flag = process->settings.arguments; flag && *flag; flag++)
        json_array_append_new(settings, json_string(*flag));
    return json_pack("{s:o, s:o, s:o, s:s?, s:o, s:o, s:o, s:o, s:o, s:o}", "rank",
                     dc_json_number(process->rank), "local_rank",
                     dc_json_number(process->local_rank), "pid", dc_json_number(process->pid),
                     "cpus", process->cpu_list, "settings", settings, "used", used, "marks",
                     marks_json(process->marks), "kernels", dc_json_number(details->totals.kernels),
                     "fences", dc_json_number(details->totals.fences), "instances", instances);
}

static json_t *node_json(const dc_stored_job *job, const dc_job_node *node)
{
    json_t *gpus = json_array(), *processes = json_array();
    DC_EACH_OF (on_node, node->gpus, node->gpu_count)
        json_array_append_new(gpus, json_pack("{s:s, s:s, s:s?, s:o}", "uuid", on_node->gpu->uuid,
                                              "pci", on_node->gpu->pci, "name", on_node->gpu->name,
                                              "marks", marks_json(on_node->marks)));
    DC_EACH_OF (member, node->processes, node->process_count)
        json_array_append_new(processes, process_json(*member, dc_stored_details(job, *member)));
    return json_pack("{s:s, s:I, s:o, s:I, s:o, s:o}", "host", node->host, "layout",
                     (json_int_t)node->layout, "marks", marks_json(node->marks), "idle_gpus",
                     (json_int_t)node->idle_gpus, "gpus", gpus, "processes", processes);
}

static int write_piece(const char *piece, size_t size, void *stream)
{
    return fwrite_unlocked(piece, 1, size, stream) == size ? 0 : -1;
}

void dc_report_write_json(const dc_report *report, FILE *stream)
{
    char *rest = json_dumps(report->verdict.document, DC_JSON_SAFE | JSON_INDENT(2));
    fwrite(rest, 1, strlen(rest) - strlen("\n}"), stream);
    free(rest);
    fputs(",\n  \"nodes\": [", stream);
    DC_EACH_OF (node, report->job.nodes, report->job.node_count) {
        if (stream != stdout)
            dc_progress("writing node %td of %zu", node - report->job.nodes + 1,
                        report->job.node_count);
        fputs(node == report->job.nodes ? "\n    " : ",\n    ", stream);
        json_t *value = node_json(&report->stored, node);
        json_dump_callback(value, write_piece, stream, DC_JSON_SAFE | JSON_COMPACT);
        json_decref(value);
    }
    dc_progress_clear();
    fputs("\n  ]\n}\n", stream);
}
