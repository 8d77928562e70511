#include "src/command/report/interim.h"

#include <unistd.h>

#include "src/base/text/escape.h"
#include "src/command/job/words.h"
#include "src/command/report/read.h"

#define FINDINGS_SHOWN 10

static void print_line(FILE *stream, const char *before, const char *text)
{
    fputs(before, stream);
    dc_escape_print(stream, DC_FOR_TERMINAL, text);
    fputc('\n', stream);
}

static void print_findings(FILE *stream, const json_t *findings)
{
    for (size_t i = 0; i < json_array_size(findings) && i < FINDINGS_SHOWN; i++) {
        const json_t *finding = json_array_get(findings, i);
        const char *remedy = dc_text_at(finding, "remedy");
        fprintf(stream, "  %s (%s): ", dc_text_at(finding, "rule"),
                dc_text_at(finding, "severity"));
        print_line(stream, "", dc_text_at(finding, "message"));
        if (dc_job_compare_texts(remedy, dc_text_at(json_array_get(findings, i + 1), "remedy")))
            print_line(stream, "    ", remedy);
    }
}

/* In one write, since the job is writing too. A lone process with nothing amiss is no news. */
static void print(const dc_job *job, dc_merged *findings, const dc_leniency *leniency,
                  dc_suppressions *known, FILE *stream)
{
    dc_verdict verdict = dc_verdict_new(leniency);
    dc_merged_sort(findings);
    dc_suppressions_apply(known, findings, leniency);
    DC_EACH (entry, findings->entries)
        if (!(*entry)->finding.call)
            dc_words_add_finding(job, *entry, &verdict);
    const json_t *found = json_object_get(verdict.document, "findings");
    dc_phrase headline = dc_words_headline(job, findings);
    char *text = NULL;
    size_t size = 0;
    FILE *buffer = dc_memory_or_stop(open_memstream(&text, &size));
    if (*headline.text || json_array_size(found)) {
        print_line(buffer, "devcheck: placement so far: ",
                   *headline.text ? headline.text : "there are findings");
        print_findings(buffer, found);
        print_findings(buffer, json_object_get(verdict.document, "advice"));
    }
    fclose(buffer);
    fflush(stream);
    dc_write_all(fileno(stream), text, size);
    free(text);
    dc_verdict_free(&verdict);
}

bool dc_interim_judge(const char *directory, const json_t *result, const dc_leniency *leniency,
                      dc_suppressions *known, FILE *stream)
{
    if (access(directory, R_OK) != 0)
        return false;
    dc_stored_job stored = dc_stored_new();
    stored.is_running = true;
    dc_read_run(&stored, directory, result);
    dc_job job = {.processes = stored.processes.items, .process_count = stored.processes.count};
    dc_job_storage storage = dc_pool_storage(&stored.pool);
    dc_job_sink sink = dc_merged_sink(&stored.findings, job.processes);
    dc_job_judge(&job, leniency, &storage, &sink);
    bool is_placed = dc_job_is_placed(&job);
    if (is_placed)
        print(&job, &stored.findings, leniency, known, stream);
    dc_stored_free(&stored);
    return is_placed;
}
