/* Generated jobs, against a model that compares every pair of processes. */
#include "src/command/report/read.h"
#include "src/command/report/report.h"
#include "src/conform/cases/case.h"

#define PROCESSES_MAX 10
#define GPUS 3
#define RANKS 3

typedef struct {
    unsigned node, launch; /* launch 0 is no launcher at all */
    unsigned rank, first_visible, ordinal, start, end;
} process;

static process draw_process(dc_case *c, size_t index)
{
    process drawn;
    drawn.node = dc_draw(c, "node", 1);
    drawn.launch = dc_draw(c, "launch", 2);
    drawn.rank = dc_draw(c, "rank", RANKS - 1);
    drawn.first_visible = dc_draw(c, "first visible GPU", GPUS - 1);
    drawn.ordinal = dc_draw(c, "ordinal", GPUS - 1);
    drawn.start = dc_draw(c, "start", 20) * 100 + (unsigned)index; /* no two at one instant */
    drawn.end = drawn.start + dc_draw(c, "length", 5) * 100 + 1;
    return drawn;
}

static void store(dc_stored_job *job, const process *p, size_t index)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    fprintf(file,
            "{\"record\":\"process\",\"format\":1,\"host\":\"n%u\",\"pid\":%zu,"
            "\"interface\":20240906,\"witness\":\"cupti\"}\n{\"record\":\"placement\",\"time\":%u",
            p->node, index, p->start);
    if (p->launch)
        fprintf(file, ",\"launch\":\"%u\",\"variables\":[\"PMI_RANK=%u\",\"PMI_SIZE=%d\"]",
                p->launch, p->rank, RANKS);
    fputs("}\n{\"record\":\"gpus\",\"type\":2,\"visible\":[", file);
    for (unsigned i = 0; i < GPUS; i++) /* one address for all, as MIG instances have */
        fprintf(file, "%s{\"uuid\":\"GPU-%u-%u\",\"pci\":\"0000:01:00.0\"}", i ? "," : "", p->node,
                (p->first_visible + i) % GPUS);
    fprintf(file,
            "]}\n{\"record\":\"totals\",\"events\":2,\"kernels\":1,\"fences\":0,\"witnessed\":1,"
            "\"launches\":1,\"outside\":0,\"types\":[2],\"used\":[%u]}\n"
            "{\"record\":\"contexts\",\"time\":%u,\"ordinals\":[%u]}\n{\"record\":\"end\"}\n",
            p->ordinal, p->end, p->ordinal);
    fclose(file);
    dc_read_bytes(job, "file.jsonl", text, size);
    free(text);
}

static unsigned earlier_in_its_place(const process *all, size_t count, const process *p)
{
    unsigned earlier = 0;
    for (const process *q = all; q < all + count; q++)
        earlier += q->node == p->node && q->launch == p->launch && q->rank == p->rank &&
                   q->start < p->start;
    return earlier;
}

static bool model_shares(const process *all, size_t count, const process *p)
{
    for (const process *q = all; q < all + count; q++) {
        bool same_gpu =
            q != p && q->node == p->node &&
            (q->first_visible + q->ordinal) % GPUS == (p->first_visible + p->ordinal) % GPUS;
        bool together = p->launch && p->launch == q->launch &&
                        earlier_in_its_place(all, count, p) == earlier_in_its_place(all, count, q);
        if (same_gpu && (together || (p->start < q->end && q->start < p->end)))
            return true;
    }
    return false;
}

static size_t model_missing(const process *all, size_t count)
{
    bool seen[3][RANKS] = {{false}};
    for (const process *p = all; p < all + count; p++)
        seen[p->launch][p->rank] = true;
    size_t missing = 0;
    for (unsigned launch = 1; launch < 3; launch++) {
        size_t present = (size_t)seen[launch][0] + seen[launch][1] + seen[launch][2];
        missing += present ? RANKS - present : 0;
    }
    return missing;
}

static void check(dc_case *c, const dc_report *report, const process *all, size_t count)
{
    bool any_shares = false, is_reported = false;
    DC_CHECK(c, report->job.processes.count == count);
    for (size_t i = 0; i < count; i++) {
        bool shares = model_shares(all, count, &all[i]);
        DC_CHECK(c, shares == !!(report->job.processes.items[i].marks & DC_MARK_SHARED));
        any_shares |= shares;
    }
    size_t i;
    const json_t *finding, *document = report->verdict.document;
    json_array_foreach (json_object_get(document, "findings"), i, finding)
        is_reported |= !strcmp(dc_text_at(finding, "rule"), "gpu-shared");
    dc_cover(c, "a GPU is shared", any_shares);
    dc_cover(c, "more processes than GPUs share none", !any_shares && count > 2 * GPUS);
    DC_CHECK(c, is_reported == any_shares);
    DC_CHECK(c, json_array_size(json_object_get(document, "missing_ranks")) ==
                    model_missing(all, count));
}

DC_PROPERTY(report_sharing, 1000)
{
    process all[PROCESSES_MAX];
    size_t count = 0;
    dc_stored_job job = dc_job_new();
    for (; dc_draw_more(c, "another process", count, PROCESSES_MAX); count++) {
        all[count] = draw_process(c, count);
        store(&job, &all[count], count);
    }
    dc_report report = dc_report_judge(job, &dc_no_result, &(dc_leniency){0});
    check(c, &report, all, count);
    dc_report_free(&report);
}
