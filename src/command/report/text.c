/* The report for a terminal. */
#include <inttypes.h>

#include "src/base/text/escape.h"
#include "src/command/job/names.h"
#include "src/command/profile/profile.h"
#include "src/command/report/report.h"

#define LAYOUTS_SHOWN 6
#define ROWS_SHOWN 24
#define LOSSES_SHOWN 20

enum {
    RANK,
    LOCAL_RANK,
    CPUS,
    DEVICE,
    PCI,
    UUID,
    KERNELS,
    MARKS,
    COLUMNS
};

typedef struct {
    dc_shown_text cells[COLUMNS];
    bool stands_out;
} row;

typedef struct {
    row rows[ROWS_SHOWN + 1];
    size_t count, left_out;
} table;

static dc_shown_text number_cell(const char *before, int64_t number)
{
    dc_shown_text cell = {"-"};
    if (number != DC_NONE)
        snprintf(cell.text, sizeof cell.text, "%s%" PRId64, before, number);
    return cell;
}

/* NULL once the table is full. */
static row *add_row(table *rows, const dc_job_gpu *gpu, unsigned marks)
{
    if (rows->count == DC_COUNT(rows->rows)) {
        rows->left_out++;
        return NULL;
    }
    row *added = &rows->rows[rows->count++];
    *added = (row){.stands_out = marks != 0};
    added->cells[PCI] = dc_shown(gpu ? gpu->pci : "-");
    added->cells[UUID] = dc_shown(gpu ? gpu->uuid : "-");
    added->cells[MARKS] = dc_shown(dc_marks_spelt(marks).text);
    return added;
}

static void add_process_row(table *rows, const dc_job_process *process,
                            const dc_stored_process *details, const dc_job_device *device)
{
    unsigned own = process->marks & (DC_MARK_INCOMPLETE | DC_MARK_MISPLACED);
    bool is_stray = device && !device->is_used;
    row *added = add_row(rows, device ? device->gpu : NULL,
                         (is_stray ? 0 : own) | (device ? device->marks : 0));
    if (!added)
        return;
    added->cells[RANK] = process->rank == DC_NONE ? number_cell("pid ", process->pid)
                                                  : number_cell("", process->rank);
    added->cells[LOCAL_RANK] = number_cell("", process->local_rank);
    added->cells[CPUS] = dc_shown(process->cpu_list ? process->cpu_list : "-");
    added->cells[DEVICE] = number_cell("", device ? device->ordinal : details->stated_device);
    int64_t kernels = dc_stored_kernels(details, process, device);
    if (!is_stray)
        added->cells[KERNELS] = dc_shown(kernels == DC_NONE ? "-" : dc_grouped(kernels).text);
}

static void fill_table(table *rows, const dc_stored_job *job, const dc_job_node *node)
{
    static const char *const titles[] = {"rank", "local", "CPUs",    "device",
                                         "PCI",  "GPU",   "kernels", ""};
    row *header = add_row(rows, NULL, 0);
    for (size_t column = 0; column < COLUMNS; column++)
        header->cells[column] = dc_shown(titles[column]);
    DC_EACH_OF (member, node->processes, node->process_count) {
        const dc_job_process *process = *member;
        size_t before = rows->count + rows->left_out;
        DC_EACH_OF (device, process->devices, process->device_count)
            if (device->is_used || device->marks)
                add_process_row(rows, process, dc_stored_details(job, process), device);
        if (rows->count + rows->left_out == before)
            add_process_row(rows, process, dc_stored_details(job, process), NULL);
    }
    DC_EACH_OF (on_node, node->gpus, node->gpu_count)
        if (on_node->marks & DC_MARK_IDLE)
            add_row(rows, on_node->gpu, DC_MARK_IDLE);
}

static void print_table(const table *rows, FILE *stream)
{
    size_t widths[COLUMNS] = {0};
    for (const row *each = rows->rows; each < rows->rows + rows->count; each++)
        for (size_t column = 0; column < COLUMNS; column++)
            if (strlen(each->cells[column].text) > widths[column])
                widths[column] = strlen(each->cells[column].text);
    for (const row *each = rows->rows; each < rows->rows + rows->count; each++) {
        for (size_t column = 0; column < MARKS; column++)
            fprintf(stream, column == KERNELS ? "  %*s" : "  %-*s", (int)widths[column],
                    each->cells[column].text);
        if (each->stands_out)
            fprintf(stream, "  %s%s%s", dc_styled(stream, DC_YELLOW), each->cells[MARKS].text,
                    dc_styled(stream, DC_PLAIN));
        fputc('\n', stream);
    }
    if (rows->left_out)
        fprintf(stream, "  ... and %zu more; --html and --json list all\n", rows->left_out);
}

void dc_report_print_layouts(const dc_report *report, FILE *stream)
{
    const dc_job *job = &report->job;
    size_t nodes_left = job->node_count;
    for (size_t i = 0; i < job->layout_count && i < LAYOUTS_SHOWN; i++) {
        const dc_job_layout *layout = &job->layouts[i];
        fprintf(stream, "%s%s%s", dc_styled(stream, DC_BOLD), dc_shown(layout->first->host).text,
                dc_styled(stream, DC_PLAIN));
        if (layout->count > 1)
            fprintf(stream, " and %s like it", dc_counted((int64_t)layout->count - 1, "node").text);
        fprintf(stream, ": %s\n", dc_node_summary(layout->first).text);
        table rows = {.count = 0};
        fill_table(&rows, &report->stored, layout->first);
        print_table(&rows, stream);
        fputc('\n', stream);
        nodes_left -= layout->count;
    }
    if (nodes_left)
        fprintf(stream, "... and %s, used in other ways; --html and --json list all\n\n",
                dc_counted((int64_t)nodes_left, "node").text);
}

static void print_lines(const json_t *lines, FILE *stream)
{
    size_t i;
    const json_t *line;
    json_array_foreach (lines, i, line) {
        dc_escape_print(stream, DC_FOR_TERMINAL, json_string_value(line));
        fputc('\n', stream);
    }
}

static void print_losses(const json_t *losses, FILE *stream)
{
    for (size_t i = 0; i < json_array_size(losses) && i < LOSSES_SHOWN; i++) {
        const json_t *loss = json_array_get(losses, i);
        const char *file = dc_text_at(loss, "file");
        fprintf(stream, "%sincomplete%s: %s%s%s\n", dc_styled(stream, DC_YELLOW),
                dc_styled(stream, DC_PLAIN), dc_shown(file).text, file ? ": " : "",
                dc_shown(dc_text_at(loss, "message")).text);
    }
    if (json_array_size(losses) > LOSSES_SHOWN)
        fprintf(stream, "  ... and %zu more; --json lists all\n",
                json_array_size(losses) - LOSSES_SHOWN);
}

/* A row for each of a suite's tests would only push its findings off the screen. */
static bool is_worth_a_table(const dc_job *job)
{
    bool has_gpus = false, has_placed_processes = false;
    DC_EACH_OF (node, job->nodes, job->node_count)
        has_gpus |= node->gpu_count > 0;
    DC_EACH_OF (process, job->processes, job->process_count)
        has_placed_processes |=
            !process->is_test || process->rank != DC_NONE || process->marks & DC_MARK_SHARED;
    return job->process_count > 1 ? has_placed_processes : has_gpus;
}

void dc_report_print(const dc_report *report, FILE *stream)
{
    fputs("devcheck: ", stream);
    const char *headline = dc_text_at(report->verdict.document, "headline");
    if (headline)
        fprintf(stream, "%s%s%s\n", dc_styled(stream, DC_BOLD), headline,
                dc_styled(stream, DC_PLAIN));
    print_lines(json_object_get(report->verdict.document, "summary"), stream);
    print_lines(json_object_get(report->verdict.document, "notes"), stream);
    fputc('\n', stream);
    if (is_worth_a_table(&report->job))
        dc_report_print_layouts(report, stream);
    dc_profile_print(report->verdict.document, stream);
    dc_verdict_print(&report->verdict, stream);
    print_losses(report->stored.losses, stream);
    if (report->verdict.has_program_failed)
        fprintf(stream, "%sfailed%s: '%s' ended with status %" PRId64 "\n",
                dc_styled(stream, DC_RED), dc_styled(stream, DC_PLAIN),
                dc_shown(report->run->program).text, report->run->facts.status);
}
