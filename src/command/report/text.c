/* The report for a terminal. */
#include <inttypes.h>

#include "src/base/text/escape.h"
#include "src/command/report/names.h"
#include "src/command/report/report.h"

#define LAYOUTS_SHOWN 6
#define ROWS_SHOWN 24
#define PROBLEMS_SHOWN 20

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

static void add_process_row(table *rows, const dc_job_process *process, const dc_seen_gpu *seen)
{
    unsigned own = process->marks & (DC_MARK_INCOMPLETE | DC_MARK_MISPLACED);
    bool is_stray = seen && !seen->is_used;
    row *added =
        add_row(rows, seen ? &seen->gpu : NULL, (is_stray ? 0 : own) | (seen ? seen->marks : 0));
    if (!added)
        return;
    added->cells[RANK] = process->rank == DC_NONE ? number_cell("pid ", process->pid)
                                                  : number_cell("", process->rank);
    added->cells[LOCAL_RANK] = number_cell("", process->local_rank);
    added->cells[CPUS] = dc_shown(process->cpus ? process->cpus : "-");
    int64_t stated = process->used.count == 1 ? process->used.items[0] : DC_NONE;
    added->cells[DEVICE] = number_cell("", seen ? seen - process->gpus.items : stated);
    if (!is_stray)
        added->cells[KERNELS] = dc_shown(dc_grouped(process->totals.kernels).text);
}

static void fill_table(table *rows, const dc_stored_job *job, const dc_job_node *node)
{
    static const char *const titles[] = {"rank", "local", "CPUs",    "device",
                                         "PCI",  "GPU",   "kernels", ""};
    row *header = add_row(rows, NULL, 0);
    for (size_t column = 0; column < COLUMNS; column++)
        header->cells[column] = dc_shown(titles[column]);
    DC_EACH (index, node->processes) {
        const dc_job_process *process = &job->processes.items[*index];
        size_t before = rows->count + rows->left_out;
        DC_EACH (seen, process->gpus)
            if (seen->is_used || seen->marks)
                add_process_row(rows, process, seen);
        if (rows->count + rows->left_out == before)
            add_process_row(rows, process, NULL);
    }
    DC_EACH (site, node->gpus)
        if (site->marks & DC_MARK_IDLE)
            add_row(rows, &site->gpu, DC_MARK_IDLE);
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

static void print_layouts(const dc_stored_job *job, FILE *stream)
{
    size_t nodes_left = job->nodes.count;
    for (size_t i = 0; i < job->layouts.count && i < LAYOUTS_SHOWN; i++) {
        const dc_layout *layout = &job->layouts.items[i];
        fprintf(stream, "%s%s%s", dc_styled(stream, DC_BOLD), dc_shown(layout->first->host).text,
                dc_styled(stream, DC_PLAIN));
        if (layout->count > 1)
            fprintf(stream, " and %s like it", dc_counted((int64_t)layout->count - 1, "node").text);
        fprintf(stream, ": %s\n", dc_node_summary(job, layout->first).text);
        table rows = {.count = 0};
        fill_table(&rows, job, layout->first);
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

static void print_problems(const json_t *problems, FILE *stream)
{
    for (size_t i = 0; i < json_array_size(problems) && i < PROBLEMS_SHOWN; i++) {
        const json_t *problem = json_array_get(problems, i);
        const char *file = dc_text_at(problem, "file");
        fprintf(stream, "%sincomplete%s: %s%s%s\n", dc_styled(stream, DC_YELLOW),
                dc_styled(stream, DC_PLAIN), dc_shown(file).text, file ? ": " : "",
                dc_shown(dc_text_at(problem, "message")).text);
    }
    if (json_array_size(problems) > PROBLEMS_SHOWN)
        fprintf(stream, "  ... and %zu more; --json lists all\n",
                json_array_size(problems) - PROBLEMS_SHOWN);
}

void dc_report_print(const dc_report *report, FILE *stream)
{
    fputs("devcheck: ", stream);
    print_lines(json_object_get(report->verdict.document, "summary"), stream);
    print_lines(json_object_get(report->verdict.document, "notes"), stream);
    fputc('\n', stream);
    bool has_table = false;
    DC_EACH (node, report->job.nodes)
        has_table |= node->gpus.count > 0 || report->job.processes.count > 1;
    if (has_table)
        print_layouts(&report->job, stream);
    dc_verdict_print(&report->verdict, stream);
    print_problems(report->job.problems, stream);
    if (report->result.status > 0)
        fprintf(stream, "%sfailed%s: '%s' ended with status %" PRId64 "\n",
                dc_styled(stream, DC_RED), dc_styled(stream, DC_PLAIN),
                dc_shown(report->result.program).text, report->result.status);
}
