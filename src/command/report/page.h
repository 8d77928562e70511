/* What the parts of the page share. */
#ifndef DC_REPORT_PAGE_H
#define DC_REPORT_PAGE_H

#include "src/command/job/names.h"
#include "src/command/report/report.h"

#define DC_PAGE_LINKS_MAX 6

/* The problems that a process has, by their numbers on the page; the gravest first. */
typedef struct {
    uint32_t problems[DC_PAGE_LINKS_MAX];
    uint8_t problem_count;
    bool has_error, has_warning;
} dc_page_process;

typedef struct {
    FILE *file;
    const dc_report *report;
    dc_page_process *processes; /* one for each of the job's; the findings fill them in */
    uint32_t problem_count;
} dc_page;

/* All text from a run passes through here, but for the nodes' JSON. `text` may be NULL. */
void dc_page_put(const dc_page *page, const char *before, const char *text, const char *after);
void dc_page_put_each(const dc_page *page, const char *before, const json_t *texts,
                      const char *after);

/* Says that only `shown` of `count` are, if that is so. */
void dc_page_put_rest(const dc_page *page, size_t count, size_t shown);

/* "rank 3" or "pid 4711". */
dc_phrase dc_page_process_name(const dc_job_process *process);

void dc_page_put_findings(dc_page *page);
void dc_page_put_nodes(const dc_page *page);

#endif
