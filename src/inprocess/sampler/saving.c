#include "src/inprocess/sampler/saving.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ref/setting.h"
#include "src/base/system/launched.h"
#include "src/base/system/path.h"
#include "src/base/text/escape.h"
#include "src/inprocess/sampler/guest.h"

/* A profile is replaced when the run has grown by a twentieth, within these limits, so that a job
 * that is killed loses little and a long one does not load the file system. */
#define SOONEST_NS 100000000u
#define LATEST_NS 60000000000u

static char json_path[2 * PATH_MAX]; /* each is empty if no file is wanted */
static char directory[2 * PATH_MAX];
static int32_t world_rank;
static bool is_forked;

static struct {
    char host[HOST_NAME_MAX + 1];
    uint64_t started_ns, saved_ns, calls, samples;
} profile;

/* Made absolute now, since the program may change directory before it ends. */
static void keep_path(const char *variable, char kept[2 * PATH_MAX])
{
    char absolute[PATH_MAX];
    const char *setting = getenv(variable);
    dc_span path = dc_setting_trim(setting ? setting : "");
    snprintf(kept, 2 * (size_t)PATH_MAX, "%.*s", (int)path.length, path.start);
    if (*kept && strcmp(kept, "-") && dc_path_absolute(kept, absolute))
        snprintf(kept, 2 * (size_t)PATH_MAX, "%s", absolute);
}

static void start_profile(void)
{
    profile.started_ns = profile.saved_ns = dc_guest_now_ns();
    profile.calls = profile.samples = 0;
}

dc_saving_wishes dc_saving_prepare(const dc_sample_settings *settings)
{
    keep_path("DEVCHECK_SAMPLER_JSON", json_path);
    keep_path("DEVCHECK_SAMPLER_PROFILE", directory);
    if (*json_path || *directory)
        world_rank = dc_launched_ranks().world_rank;
    gethostname(profile.host, sizeof profile.host - 1);
    for (char *slash; (slash = strchr(profile.host, '/'));)
        *slash = '_';
    start_profile();
    return (dc_saving_wishes){settings->summary || *json_path, *directory};
}

void dc_saving_note_fork(void)
{
    is_forked = true;
    start_profile();
}

/* Gathered first and written at once, so that ranks do not interleave. */
static bool write_form(int descriptor, void (*print)(dc_buffer *, const dc_summary *),
                       const dc_summary *summary)
{
    dc_buffer buffer = {0};
    print(&buffer, summary);
    errno = ENOMEM;
    bool written = !buffer.is_cut && dc_write_all(descriptor, buffer.text, buffer.length);
    dc_buffer_free(&buffer);
    return written;
}

/* Ranks after the first and forked children each add to the name, so that none overwrites another.
 */
static void name_own_file(char *path, size_t size)
{
    char rank[32] = "", process[32] = "";
    if (world_rank > 0)
        snprintf(rank, sizeof rank, ".rank%d", world_rank);
    if (is_forked)
        snprintf(process, sizeof process, ".pid%d", (int)getpid());
    const char *end = strrchr(json_path, '.');
    end = end && !strcmp(end, ".json") ? end : strchr(json_path, '\0');
    snprintf(path, size, "%.*s%s%s%s", (int)(end - json_path), json_path, rank, process, end);
}

static bool write_json_file(const char *path, const dc_summary *summary)
{
    /* Opening a pipe that nobody reads must fail, not hang; writing to one may wait. */
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK, 0666);
    if (file < 0)
        return false;
    fcntl(file, F_SETFL, 0);
    bool written = write_form(file, dc_summary_print_json, summary);
    return close(file) == 0 && written;
}

static bool write_json(const dc_summary *summary)
{
    char path[sizeof json_path + 64] = "-";
    bool to_output = !strcmp(json_path, "-");
    if (to_output)
        fflush(stdout);
    else
        name_own_file(path, sizeof path);
    if (to_output ? write_form(STDOUT_FILENO, dc_summary_print_json, summary)
                  : write_json_file(path, summary))
        return true;
    const char *cause = strerror(errno);
    dc_say("cannot write the sampler's summary to '%s': %s", dc_shown(path).text, cause);
    return false;
}

static bool gather(const dc_sample_settings *settings, bool is_complete, dc_summary *out)
{
    if (!dc_summary_gather(settings, out)) {
        DC_SAY_ONCE("there is no memory for the sampler's summary");
        return false;
    }
    out->rank = world_rank;
    out->is_complete = is_complete;
    return true;
}

void dc_saving_write_summary(const dc_sample_settings *settings)
{
    dc_summary summary;
    if (!(settings->summary || *json_path) || !gather(settings, true, &summary))
        return;
    bool file_failed = *json_path && !write_json(&summary);
    if ((settings->summary || file_failed) &&
        !write_form(STDERR_FILENO, dc_summary_print_text, &summary))
        dc_say("cannot print the sampler's summary: %s", strerror(errno));
    dc_summary_free(&summary);
}

/* The rank comes first, so that one rank's processes sort together. The time tells apart those that
 * have one host name and process id, as in containers. */
static bool replace_profile(const dc_summary *summary)
{
    char rank[32] = "", path[sizeof directory + 256], draft[sizeof path + 8];
    if (world_rank != DC_NONE)
        snprintf(rank, sizeof rank, "rank%d.", world_rank);
    snprintf(path, sizeof path, "%s/%s%s.%d.%" PRIx64 ".profile", directory, rank, profile.host,
             (int)getpid(), profile.started_ns);
    snprintf(draft, sizeof draft, "%s-new", path);
    bool written =
        write_json_file(draft, summary) ||
        (errno == ENOENT && dc_path_make_directories(directory) && write_json_file(draft, summary));
    if (written && rename(draft, path) == 0)
        return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

void dc_saving_update_profile(const dc_sample_settings *settings, bool is_final)
{
    uint64_t now = dc_guest_now_ns(), since = now - profile.saved_ns;
    bool is_due =
        since >= LATEST_NS || (since >= SOONEST_NS && since >= (now - profile.started_ns) / 20);
    dc_summary summary;
    if (!*directory || !(is_final || is_due) || !gather(settings, is_final, &summary))
        return;
    bool has_changed = summary.calls != profile.calls || summary.samples != profile.samples;
    /* A forked child that launches nothing is no process of the profile. */
    if ((is_final || has_changed) && (summary.calls > 0 || !is_forked) &&
        !replace_profile(&summary))
        DC_SAY_ONCE("cannot write the sampler's profile in '%s': %s", dc_shown(directory).text,
                    strerror(errno));
    profile.saved_ns = now;
    profile.calls = summary.calls;
    profile.samples = summary.samples;
    dc_summary_free(&summary);
}
