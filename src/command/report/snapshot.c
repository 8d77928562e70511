#include "src/command/report/snapshot.h"

#include <inttypes.h>
#include <string.h>

#include "src/base/text/format.h"
#include "src/command/report/file.h"
#include "src/command/report/read.h"
#include "src/command/verdict/json.h"

/* Several tasks of one node may each have looked, and seen the same process. */
static bool is_new(dc_stored_job *job, const char *host, const json_t *process)
{
    char key[300] = "";
    DC_APPEND_TO(key, "process %" PRId64 " of %s", dc_number_at(process, "pid"), host ? host : "");
    return dc_table_add(&job->inputs, key, strlen(key));
}

void dc_read_snapshot(dc_stored_job *job, const json_t *document)
{
    json_t *snapshot = json_object_get(document, "snapshot");
    const char *host = dc_text_at(snapshot, "host"), *trouble = dc_text_at(snapshot, "trouble");
    if (!job->runs.count)
        dc_stored_add_run(job, "");
    json_array_append(job->snapshots, snapshot);
    if (trouble)
        dc_stored_loss(job, host, "%s", trouble);
    size_t i;
    const json_t *item;
    json_array_foreach (json_object_get(snapshot, "processes"), i, item) {
        if (is_new(job, host, json_array_get(item, 0))) {
            job->files++;
            dc_stored_file_read_records(job, host, item);
        }
    }
    json_array_foreach (json_object_get(snapshot, "unreadable"), i, item) {
        const char *why = dc_text_at(item, "why");
        if (is_new(job, host, item))
            dc_stored_loss(job, host, "process %" PRId64 " holds a GPU and could not be read: %s",
                           dc_number_at(item, "pid"), why ? why : "no reason was given");
    }
}

void dc_read_count_snapshots(dc_stored_job *job)
{
    int64_t expected = 0;
    dc_table found = {0};
    size_t i;
    const json_t *snapshot;
    json_array_foreach (job->snapshots, i, snapshot) {
        int64_t part = dc_number_at(snapshot, "part"), parts = dc_number_at(snapshot, "parts");
        expected = parts > expected ? parts : expected;
        if (part != DC_NONE)
            dc_table_add(&found, &part, sizeof part);
    }
    if ((int64_t)found.count < expected)
        dc_stored_loss(job, NULL,
                       "`ps` was started %" PRId64 " times, and only %zu of its documents are here",
                       expected, found.count);
    dc_table_free(&found);
}
