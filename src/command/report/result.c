#include "src/command/report/result.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>

#include "src/base/text/escape.h"
#include "src/command/report/read.h"
#include "src/command/verdict/json.h"

const dc_result dc_no_result = {NULL, NULL, DC_NONE, DC_NONE, DC_NONE, DC_NONE};

bool dc_result_save(const dc_result *result, const char *directory)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/" DC_RESULT_FILE, directory);
    json_t *document = json_pack(
        "{s:i, s:o, s:o, s:o, s:o, s:o, s:o}", "format", 1, "job", dc_json_text(result->job),
        "program", dc_json_text(result->program), "virtual_gpus",
        dc_json_number(result->virtual_gpus), "status", dc_json_number(result->status), "signal",
        dc_json_number(result->signal), "files", dc_json_number(result->files));
    bool saved = dc_json_save(document, path);
    json_decref(document);
    return saved;
}

dc_result dc_result_load(dc_stored_job *job, const char *directory)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/" DC_RESULT_FILE, directory);
    struct stat status;
    if (lstat(path, &status) != 0)
        return dc_no_result;
    size_t size;
    const char *why, *bytes = dc_read_file(AT_FDCWD, path, &size, &why);
    if (bytes && size > 1 << 20)
        why = "oversized: the limit is 1 MiB";
    json_t *document = why ? NULL : json_loads(bytes + dc_utf8_mark_length(bytes, size), 0, NULL);
    dc_result result = dc_no_result;
    if (dc_number_at(document, "format") == 1 && dc_text_at(document, "job")) {
        result.job = dc_job_keep(job, dc_text_at(document, "job"));
        result.program = dc_job_keep(job, dc_text_at(document, "program"));
        result.virtual_gpus = dc_number_at(document, "virtual_gpus");
        result.status = dc_number_at(document, "status");
        result.signal = dc_number_at(document, "signal");
        result.files = dc_number_at(document, "files");
    } else {
        dc_job_problem(job, DC_RESULT_FILE, "%s",
                       why ? why : "damaged or not of format 1, so the command's status is lost");
    }
    json_decref(document);
    return result;
}
