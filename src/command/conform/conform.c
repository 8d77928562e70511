#include "src/command/conform/conform.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/system/clock.h"
#include "src/base/system/file.h"
#include "src/base/system/path.h"
#include "src/base/text/escape.h"
#include "src/command/conform/causes.h"
#include "src/command/conform/exports.h"
#include "src/command/conform/plan.h"
#include "src/command/conform/replay.h"
#include "src/command/memory/pool.h"
#include "src/conform/cases/drive.h"

#define DRAWN_SCENARIOS 100
#define DRAWN_FAILURES 20 /* after so many, more would only repeat them */
#define TRIAL_NAMES 16
#define REPLAYS_OF_A_RACE 5

/* 1 turns most things on, and the others are slips that people make. */
static const char *const trial_values[] = {"1", "0", "-1", "abc", ""};

typedef struct {
    const dc_conform_request *request;
    dc_library library;
    dc_campaign campaign;
    dc_replay replay;
    dc_pool strings; /* owns the paths and settings that are made here */
    json_t *abandoned;
    const char *trial_settings[TRIAL_NAMES * DC_COUNT(trial_values)];
    bool starts;                /* the tool got through start-up in the first scenario */
    char refusal[DC_QUOTE_MAX]; /* its last line of output, if it then refused to */
} session;

static const char *keep(session *s, const char *first, const char *second, const char *third)
{
    char *text;
    int length = asprintf(&text, "%s%s%s", first, second, third);
    const char *kept = dc_pool_text(&s->strings, dc_memory_or_stop(length < 0 ? NULL : text));
    free(text);
    return kept;
}

/* The tool runs in a scratch directory, where a relative path to a file would lead nowhere. */
static const char *anchored(session *s, const char *setting)
{
    const char *value = strchr(setting, '=') + 1;
    char path[PATH_MAX], name[256];
    struct stat status;
    if (value[0] == '/' || stat(value, &status) || !S_ISREG(status.st_mode) ||
        !realpath(value, path))
        return setting;
    snprintf(name, sizeof name, "%.*s", (int)(value - setting), setting);
    return keep(s, name, path, "");
}

static bool add_settings(session *s, const dc_subject *from)
{
    dc_subject *subject = &s->campaign.supervisor.subject;
    if (subject->setting_count + from->setting_count > DC_SETTINGS_MAX) {
        dc_say("the tool can be given at most %d variables", DC_SETTINGS_MAX);
        return false;
    }
    for (size_t i = 0; i < from->setting_count; i++)
        subject->settings[subject->setting_count++] = anchored(s, from->settings[i]);
    if (from->arguments)
        subject->arguments = from->arguments;
    return true;
}

static bool names_one_of(const char *name, const char *const *settings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!strncmp(settings[i], name, strlen(name)) && settings[i][strlen(name)] == '=')
            return true;
    return false;
}

static size_t list_trial_settings(session *s)
{
    static const char *const lists[] = {"KOKKOS_TOOLS_LIBS=", "KOKKOS_PROFILE_LIBRARY="};
    const dc_subject *subject = &s->campaign.supervisor.subject;
    size_t count = 0;
    for (const char *name = NULL; count < DC_COUNT(s->trial_settings) &&
                                  (name = dc_library_next_setting(&s->library, name));) {
        if (names_one_of(name, lists, DC_COUNT(lists)) ||
            names_one_of(name, subject->settings, subject->setting_count) ||
            names_one_of(name, s->trial_settings, count))
            continue;
        for (size_t i = 0; i < DC_COUNT(trial_values); i++)
            s->trial_settings[count++] = keep(s, name, "=", trial_values[i]);
    }
    return count;
}

static void play_and_see(session *s, const char *topic, const dc_scenario *scenario,
                         dc_observation *seen)
{
    static const char *const limits[] = {[DC_ABANDONED_FOR_TIME] = "time",
                                         [DC_ABANDONED_FOR_MEMORY] = "memory",
                                         [DC_ABANDONED_FOR_OUTPUT] = "output",
                                         [DC_ABANDONED_AT_START] = "start-up"};
    dc_progress("scenario %" PRIu64 ", %s; %zu found", s->campaign.scenarios + 1, topic,
                s->campaign.cause_count);
    dc_campaign_play(&s->campaign, scenario, seen);
    const char *limit = seen->was_not_played ? "permissions" : limits[seen->outcome.abandoned];
    if (limit)
        json_array_append_new(s->abandoned,
                              json_pack("{s:s, s:s}", "topic", topic, "limit", limit));
}

static void play(const char *topic, const dc_scenario *scenario, void *context)
{
    dc_observation seen;
    play_and_see(context, topic, scenario, &seen);
}

static void play_drawn(session *s, const dc_plan *plan)
{
    dc_case *c = dc_memory_or_stop(dc_case_new());
    double deadline = dc_clock_seconds(CLOCK_MONOTONIC) + s->request->seconds;
    uint64_t most_failed = s->campaign.failed_scenarios + DRAWN_FAILURES;
    for (uint64_t i = 0; !s->campaign.broken; i++) {
        if (s->request->seconds
                ? dc_clock_seconds(CLOCK_MONOTONIC) > deadline
                : i == DRAWN_SCENARIOS || s->campaign.failed_scenarios == most_failed)
            break;
        dc_scenario scenario;
        dc_case_generate(c, (s->request->seed << 32) + i, NULL);
        dc_plan_draw(plan, c, &scenario);
        play("drawn at random", &scenario, s);
    }
    dc_case_free(c);
}

static bool exports_something(const session *s, const dc_observation *exports)
{
    for (dc_callback callback = 0; callback < DC_CALLBACK_COUNT; callback++)
        if (exports->trial.callbacks[callback].exported)
            return true;
    bool knows_why = exports->outcome.count > 0;
    dc_say("'%s' exports no Kokkos callback%s%s", dc_shown(s->request->tool).text,
           knows_why ? ": " : ", such as kokkosp_init_library",
           knows_why ? dc_shown(dc_failure_message(&exports->failures[0]).text).text : "");
    return false;
}

/* Plays the first scenario, which also shows whether the file is a tool at all. */
static bool play_first(session *s, const dc_scenario *scenario)
{
    dc_observation seen, exports;
    play_and_see(s, s->request->replay_path ? "replay" : "start-up", scenario, &seen);
    /* A replay file may be about the start-up itself. */
    s->starts = s->request->replay_path ? seen.outcome.abandoned != DC_ABANDONED_AT_START
                                        : seen.trial.phase > DC_STARTING;
    if (seen.outcome.abandoned == DC_ABANDONED_AT_START)
        memcpy(s->refusal, seen.last_line, sizeof s->refusal);
    if (s->campaign.broken || seen.trial.phase == DC_LOADING)
        return !s->campaign.broken;
    dc_exports_observe(&s->library, &seen.trial, &exports);
    if (!s->request->replay_path)
        dc_campaign_note(&s->campaign, &exports);
    return exports_something(s, &exports);
}

static bool play_all(session *s)
{
    dc_scenario empty;
    dc_plan_empty(s->request->release, &empty);
    s->campaign.shrinks = true;
    if (!play_first(s, &empty))
        return false;
    if (!s->starts)
        return true;
    dc_plan plan = {s->request->release,
                    s->request->older_releases_too,
                    s->campaign.supervisor.subject.chains,
                    s->trial_settings,
                    list_trial_settings(s),
                    play,
                    s};
    dc_plan_play(&plan);
    play_drawn(s, &plan);
    return !s->campaign.broken;
}

static bool play_replay(session *s)
{
    const dc_scenario *scenario = &s->replay.scenario;
    if (!play_first(s, scenario))
        return false;
    for (int i = 1; scenario->order == DC_TOGETHER && i < REPLAYS_OF_A_RACE; i++)
        if (s->campaign.failed_scenarios == 0)
            play("replay", scenario, s);
    return !s->campaign.broken;
}

static bool read_replay(session *s, const char *path)
{
    size_t size;
    char *text = dc_file_read(path, &size);
    if (!text)
        return false;
    bool is_sound = dc_replay_read(text, size, &s->replay);
    free(text);
    if (!is_sound)
        dc_say("cannot replay '%s': %s", dc_shown(path).text, dc_shown(s->replay.error).text);
    return is_sound && add_settings(s, &s->replay.subject);
}

/* Links are kept, because a library's own search path may start from where it was opened. */
static bool locate_tool(session *s)
{
    char absolute[PATH_MAX];
    const char *tool = s->request->tool;
    if (!dc_path_absolute(tool, absolute)) {
        dc_say("cannot find '%s': %s", dc_shown(tool).text, strerror(errno));
        return false;
    }
    const char *path = keep(s, absolute, "", "");
    s->campaign.supervisor.subject.path = path;
    if (strchr(path, ';'))
        dc_say("'%s' has a ';', which Kokkos takes for the end of a path; give one tool",
               dc_shown(path).text);
    return !strchr(path, ';') && dc_library_open(tool, &s->library);
}

static dc_exit run(session *s, dc_verdict *verdict)
{
    const dc_conform_request *request = s->request;
    dc_supervisor *supervisor = &s->campaign.supervisor;
    supervisor->timeout = request->timeout;
    if (!locate_tool(s) || (request->replay_path && !read_replay(s, request->replay_path)) ||
        !add_settings(s, &request->subject) || !dc_supervisor_open(supervisor))
        return DC_EXIT_USAGE;
    bool played = request->replay_path ? play_replay(s) : play_all(s);
    dc_progress_clear();
    dc_supervisor_close(supervisor);
    if (!played)
        return DC_EXIT_USAGE;

    dc_release release =
        request->replay_path ? s->replay.scenario.program.release : request->release;
    json_object_update_new(
        verdict->document,
        json_pack("{s:I, s:I, s:o, s:s, s:I, s:O}", "events", (json_int_t)supervisor->events,
                  "scenarios", (json_int_t)s->campaign.scenarios, "tool",
                  dc_json_text(request->tool), "kokkos", dc_release_spell(release.version).text,
                  "seed", (json_int_t)request->seed, "abandoned", s->abandoned));
    dc_causes_report(request, &s->campaign, verdict);
    dc_causes_report_unchecked(request, &s->campaign, s->starts, s->refusal, verdict);
    dc_verdict_checks_only(verdict, 1u << DC_GROUP_TOOL, 0);
    bool saw_enough = request->replay_path ? json_array_size(s->abandoned) == 0 : s->starts;
    return dc_verdict_conclude(verdict, saw_enough);
}

dc_exit dc_conform(const dc_conform_request *request, dc_verdict *verdict)
{
    session *s = dc_memory_or_stop(calloc(1, sizeof *s));
    s->request = request;
    s->abandoned = json_array();
    dc_exit status = run(s, verdict);
    dc_library_close(&s->library);
    json_decref(s->replay.document);
    dc_pool_free(&s->strings);
    json_decref(s->abandoned);
    free(s);
    return status;
}
