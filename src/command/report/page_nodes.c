/* The page's map of the nodes, and the lists from which page.js draws the one that is chosen. They
 * have no keys, since a job may have 100,000 processes; page.js names their fields. */
#include <inttypes.h>

#include "src/command/report/page.h"

#define TILES_MAX 96 /* more nodes than this are drawn as a dot each */
#define LAYOUTS_SHOWN 12

/* What is wrong with a process, a GPU or a node. */
typedef struct {
    unsigned marks;
    bool has_error, has_warning;
} state;

/* A class of page.css. A mark says more than a severity, unless it would hide an error. */
static const char *tone_of(state s)
{
    if (s.has_error && !(s.marks & (DC_MARK_SHARED | DC_MARK_MISPLACED)))
        return "error";
    if (s.has_warning && !(s.marks & ~(unsigned)DC_MARK_IDLE))
        return "warning";
    return s.marks ? dc_mark_names[__builtin_ctz(s.marks)] : "fine";
}

static const dc_page_process *links_of(const dc_page *page, const dc_job_process *process)
{
    return &page->processes[process - page->report->job.processes];
}

static void add_process(state *s, const dc_page *page, const dc_job_process *process)
{
    s->has_error |= links_of(page, process)->has_error;
    s->has_warning |= links_of(page, process)->has_warning;
}

static state node_state(const dc_page *page, const dc_job_node *node)
{
    state s = {.marks = node->marks};
    DC_EACH_OF (process, node->processes, node->process_count)
        add_process(&s, page, *process);
    return s;
}

/* One for each of the node's GPUs, with the errors of the processes that used it. */
static state *new_gpu_states(const dc_page *page, const dc_job_node *node)
{
    state *states = dc_memory_or_stop(calloc(node->gpu_count + 1, sizeof *states));
    for (size_t i = 0; i < node->gpu_count; i++)
        states[i].marks = node->gpus[i].marks;
    DC_EACH_OF (process, node->processes, node->process_count)
        DC_EACH_OF (device, (*process)->devices, (*process)->device_count)
            if (device->is_used && device->node_gpu != DC_NONE)
                states[device->node_gpu].has_error |= links_of(page, *process)->has_error;
    return states;
}

/* A GPU's number is known from the masks of a process that used it. The others go by their
 * addresses, as in nvidia-smi, if none is hidden and that order fits the known ones. */
static int32_t *new_gpu_numbers(const dc_job_node *node)
{
    int32_t *numbers = dc_memory_or_stop(calloc(node->gpu_count + 1, sizeof *numbers));
    for (size_t i = 0; i < node->gpu_count; i++)
        numbers[i] = node->gpus[i].number;
    DC_EACH_OF (process, node->processes, node->process_count)
        DC_EACH_OF (device, (*process)->devices, (*process)->device_count)
            if (device->number != DC_NONE && device->node_gpu != DC_NONE)
                numbers[device->node_gpu] = device->number;
    bool goes_by_address = node->hidden_gpus == 0;
    for (size_t i = 0; i < node->gpu_count; i++)
        goes_by_address &= numbers[i] == DC_NONE || numbers[i] == (int32_t)i;
    for (size_t i = 0; goes_by_address && i < node->gpu_count; i++)
        numbers[i] = (int32_t)i;
    return numbers;
}

static json_t *uses_json(const dc_job_process *process, const dc_stored_process *details)
{
    json_t *uses = json_array();
    DC_EACH_OF (device, process->devices, process->device_count)
        if ((device->is_used || device->marks) && device->node_gpu != DC_NONE)
            json_array_append_new(
                uses, json_pack("[i, o, b]", device->node_gpu,
                                dc_json_number(dc_stored_kernels(details, process, device)),
                                !device->is_used));
    if (!json_array_size(uses))
        json_array_append_new(
            uses, json_pack("[n, o, b]", dc_json_number(details->totals.kernels), false));
    return uses;
}

static json_t *process_json(const dc_page *page, const dc_job_process *process)
{
    const dc_stored_process *details = dc_stored_details(&page->report->stored, process);
    const dc_page_process *links = links_of(page, process);
    json_t *problems = json_array(), *instances = json_array();
    for (size_t i = 0; i < links->problem_count; i++)
        json_array_append_new(problems, json_integer(links->problems[i]));
    DC_EACH_OF (each, details->instances, details->instance_count)
        json_array_append_new(
            instances, json_pack("[s, o, o, o, o, o, o]", dc_devid_type_name((uint32_t)each->type),
                                 dc_json_number(each->instance), dc_json_number(each->device),
                                 dc_json_number(each->ordinal), dc_json_number(each->stream),
                                 dc_json_number(each->kernels), dc_json_number(each->fences)));
    state s = {.marks = process->marks};
    add_process(&s, page, process);
    return json_pack("[I, s, o, o, o, s, s, o, o, o]",
                     (json_int_t)(process - page->report->job.processes),
                     dc_page_process_name(process).text, dc_json_number(process->rank),
                     dc_json_text(details->test), dc_json_text(process->cpu_list),
                     dc_marks_spelt(process->marks).text, tone_of(s), problems,
                     uses_json(process, details), instances);
}

static json_t *node_json(const dc_page *page, const dc_job_node *node)
{
    json_t *gpus = json_array(), *processes = json_array();
    state *states = new_gpu_states(page, node);
    int32_t *numbers = new_gpu_numbers(node);
    DC_EACH_OF (each, node->gpus, node->gpu_count)
        json_array_append_new(
            gpus, json_pack("[o, o, o, o, s]", dc_json_number(numbers[each - node->gpus]),
                            dc_json_text(each->gpu->name), dc_json_text(each->gpu->pci),
                            dc_json_text(each->gpu->uuid), tone_of(states[each - node->gpus])));
    free(numbers);
    free(states);
    DC_EACH_OF (process, node->processes, node->process_count)
        json_array_append_new(processes, process_json(page, *process));
    return json_pack("[o, s, o, o]", dc_json_text(node->host), dc_node_summary(node).text, gpus,
                     processes);
}

/* Only < can end a script element, and in JSON it can stand only inside a string. */
static int write_in_script(const char *piece, size_t size, void *file)
{
    for (size_t i = 0; i < size; i++)
        if (piece[i] == '<')
            fputs_unlocked("\\u003c", file);
        else
            putc_unlocked(piece[i], file);
    return 0;
}

static void put_data(const dc_page *page)
{
    const dc_job *job = &page->report->job;
    fputs("<script id=nodes type=application/json>[", page->file);
    DC_EACH_OF (node, job->nodes, job->node_count) {
        fputs(node == job->nodes ? "\n" : ",\n", page->file);
        json_t *fields = node_json(page, node);
        json_dump_callback(fields, write_in_script, page->file, DC_JSON_SAFE | JSON_COMPACT);
        json_decref(fields);
    }
    fputs("\n]</script>\n", page->file);
}

static void put_gpu_cells(const dc_page *page, const dc_job_node *node)
{
    state *states = new_gpu_states(page, node);
    fputs("<span class=cells>", page->file);
    for (size_t i = 0; i < node->gpu_count + node->hidden_gpus; i++)
        fprintf(page->file, "<i class=%s></i>", i < node->gpu_count ? tone_of(states[i]) : "idle");
    fputs("</span>", page->file);
    free(states);
}

/* Findings about calls do not part layouts, so one is shown by a node with errors if it has any. */
static const dc_job_node *example_of(const dc_page *page, size_t layout, int64_t *with_errors)
{
    const dc_job *job = &page->report->job;
    const dc_job_node *example = job->layouts[layout].first;
    *with_errors = 0;
    DC_EACH_OF (node, job->nodes, job->node_count)
        if (node->layout == example->layout && node_state(page, node).has_error &&
            ++*with_errors == 1)
            example = node;
    return example;
}

static void put_layouts(const dc_page *page)
{
    const dc_job *job = &page->report->job;
    fputs("<div id=layouts>\n", page->file);
    for (size_t i = 0; i < job->layout_count && i < LAYOUTS_SHOWN; i++) {
        int64_t with_errors, count = (int64_t)job->layouts[i].count;
        const dc_job_node *node = example_of(page, i, &with_errors);
        unsigned marks = node->marks & ~(unsigned)DC_MARK_IDLE; /* the summary counts those */
        fprintf(page->file, "<button data-node=%td><b>%s</b>", node - job->nodes,
                dc_counted(count, "node").text);
        put_gpu_cells(page, node);
        fprintf(page->file, "<span>%s%s%s", dc_node_summary(node).text, marks ? "; " : "",
                dc_marks_spelt(marks).text);
        if (with_errors && with_errors < count)
            fprintf(page->file, "; errors on %s", dc_counted(with_errors, "node").text);
        fputs("</span></button>\n", page->file);
    }
    fputs("</div>\n", page->file);
    dc_page_put_rest(page, job->layout_count, LAYOUTS_SHOWN);
}

static void put_legend(const dc_page *page)
{
    static const char *const tones[] = {"fine", "error", "warning"};
    fputs("<p id=legend>", page->file);
    for (size_t i = 0; i < DC_COUNT(tones) + DC_MARK_COUNT; i++) {
        const char *tone = i < DC_COUNT(tones) ? tones[i] : dc_mark_names[i - DC_COUNT(tones)];
        fprintf(page->file, "<span><i class=%s></i>%s</span>", tone, tone);
    }
    fputs("</p>", page->file);
}

static const dc_job_node *first_to_show(const dc_page *page)
{
    const dc_job *job = &page->report->job;
    DC_EACH_OF (node, job->nodes, job->node_count)
        if (node_state(page, node).has_error)
            return node;
    return job->layouts->first;
}

void dc_page_put_nodes(const dc_page *page)
{
    const dc_job *job = &page->report->job;
    bool has_tiles = job->node_count <= TILES_MAX;
    fputs("<h2>Nodes</h2><article><div class=bar>", page->file);
    put_legend(page);
    fprintf(page->file,
            "<input id=find type=search placeholder='Find a host, rank or GPU' aria-label='Find a "
            "host, rank or GPU'></div>\n"
            "<div id=map class=%s data-first=%td tabindex=0>",
            has_tiles ? "tiles" : "dots", first_to_show(page) - job->nodes);
    DC_EACH_OF (node, job->nodes, job->node_count) {
        fprintf(page->file, "<a class='%s%s'>", has_tiles ? "tile " : "",
                tone_of(node_state(page, node)));
        if (has_tiles) {
            dc_page_put(page, "<span>", node->host, "</span>");
            put_gpu_cells(page, node);
        }
        fputs("</a>", page->file);
    }
    fputs("</div>\n", page->file);
    if (job->node_count > 1)
        put_layouts(page);
    fputs("</article>\n<article id=node><noscript>A node's GPUs and processes need JavaScript; "
          "--json lists them too.</noscript></article>\n",
          page->file);
    put_data(page);
}
