#include "src/command/conform/campaign.h"

#include "src/base/text/terminal.h"
#include "src/command/conform/simplify.h"

#define ATTEMPTS 300
#define ATTEMPTS_ON_A_RACE 12
#define CONFIRMATIONS 3
#define SHORT_TIMEOUT 0.1 /* seconds; enough to know a hang again, but not to prove one */

static bool is_stuck(const dc_failure *failure)
{
    return failure->defect.kind == DC_DEFECT_SPIN || failure->defect.kind == DC_DEFECT_BLOCK;
}

static void observe(dc_campaign *campaign, const dc_scenario *scenario, bool with_short_timeout,
                    dc_observation *out)
{
    double timeout = campaign->supervisor.timeout;
    if (with_short_timeout)
        campaign->supervisor.timeout = SHORT_TIMEOUT;
    campaign->broken =
        campaign->broken || !dc_observe_scenario(&campaign->supervisor, scenario, out);
    campaign->supervisor.timeout = timeout;
    if (campaign->broken)
        *out = (dc_observation){0};
}

static dc_cause *known_cause(const dc_campaign *campaign, const dc_failure *failure)
{
    for (size_t i = 0; i < campaign->known_count; i++)
        if (dc_defect_same_cause(&campaign->known[i].defect, &failure->defect))
            return campaign->known[i].cause;
    return NULL;
}

/* A race shows in many ways, so all of them count as one cause. */
static dc_cause *known_race(dc_campaign *campaign)
{
    for (size_t i = 0; i < campaign->cause_count; i++)
        if (campaign->causes[i].failure.defect.rule == DC_RULE_TOOL_RACE)
            return &campaign->causes[i];
    return NULL;
}

static dc_cause *add_cause(dc_campaign *campaign, const dc_failure *failure,
                           const dc_scenario *scenario)
{
    /* The fault of a pair is not compared: one misplaced end is of the wrong kind to one child, and
     * missing to a child that lacks it. */
    for (dc_cause *cause = campaign->causes; cause < campaign->causes + campaign->cause_count;
         cause++)
        if (scenario && cause->has_scenario && cause->failure.defect.rule == failure->defect.rule &&
            cause->failure.defect.kind == failure->defect.kind &&
            cause->failure.defect.signal == failure->defect.signal &&
            dc_scenarios_are_alike(&cause->scenario, scenario))
            return cause;
    if (campaign->cause_count == DC_CAUSES_MAX)
        return &campaign->causes[DC_CAUSES_MAX - 1];
    dc_cause *cause = &campaign->causes[campaign->cause_count++];
    cause->failure = *failure;
    cause->has_scenario = scenario != NULL;
    if (scenario)
        cause->scenario = *scenario;
    return cause;
}

typedef struct {
    dc_campaign *campaign;
    dc_failure failure; /* as the simplest scenario so far shows it */
    bool is_race;
    bool with_short_timeout;
} search;

static bool shows_once(search *s, const dc_scenario *scenario, dc_failure *shown)
{
    dc_observation seen;
    dc_progress("%s: shrinking, %zu calls", dc_rules[s->failure.defect.rule].id,
                scenario->program.count);
    observe(s->campaign, scenario, s->with_short_timeout, &seen);
    const dc_failure *found = NULL;
    for (size_t i = 0; !found && i < seen.outcome.count; i++)
        if (dc_defect_same_symptom(&seen.failures[i].defect, &s->failure.defect))
            found = &seen.failures[i];
    /* A race may show in another way each time. */
    for (size_t i = 0; !found && scenario->order == DC_TOGETHER && i < seen.outcome.count; i++)
        if (dc_defect_may_be_race(&seen.failures[i].defect) &&
            !known_cause(s->campaign, &seen.failures[i]))
            found = &seen.failures[i];
    if (found)
        *shown = *found;
    return found;
}

static bool still_fails(const dc_scenario *candidate, void *context)
{
    search *s = context;
    if (s->is_race && dc_program_threads(&candidate->program) == 1)
        return false;
    /* What needs luck must show every time, or the replay would disappoint. */
    dc_failure shown;
    for (int run = 0; run < (candidate->order == DC_TOGETHER ? CONFIRMATIONS : 1); run++)
        if (!shows_once(s, candidate, &shown))
            return false;
    s->failure = shown;
    return true;
}

/* Leaves *scenario on one thread if the failure shows there too. */
static bool needs_threads(search *s, dc_scenario *scenario, uint32_t rounds)
{
    if (dc_program_threads(&scenario->program) == 1)
        return false;
    dc_scenario serial = *scenario;
    dc_scenario_serialise(&serial);
    if (scenario->order == DC_TOGETHER && rounds > 0)
        serial.repeats = rounds - 1; /* racing threads stop early */
    if (s->failure.defect.rule == DC_RULE_TOOL_RACE || !shows_once(s, &serial, &s->failure))
        return true;
    *scenario = serial;
    return false;
}

/* Shrinking stops where a failure barely shows, which may not be enough for the next run. */
static void leave_margin(search *s, dc_scenario *scenario, const dc_scenario *original)
{
    if (s->failure.defect.kind == DC_DEFECT_STACK_OVERFLOW) {
        scenario->depth += scenario->depth / 4;
        scenario->label_length += scenario->label_length / 4;
    }
    /* A sampler with a seed of its own may have picked one of few kernels by chance. */
    dc_failure shown;
    for (int run = 0; run < CONFIRMATIONS && scenario->repeats < original->repeats; run++)
        if (!shows_once(s, scenario, &shown))
            scenario->repeats = original->repeats;
}

static void shrink(search *s, dc_scenario *scenario)
{
    search before = *s;
    dc_scenario original = *scenario;
    dc_scenario_simplify(scenario, still_fails, s,
                         scenario->order == DC_TOGETHER ? ATTEMPTS_ON_A_RACE : ATTEMPTS);
    leave_margin(s, scenario, &original);
    if (!s->with_short_timeout)
        return;
    s->with_short_timeout = false;
    if (!shows_once(s, scenario, &s->failure)) {
        *s = before;
        *scenario = original;
    }
}

static dc_cause *investigate(dc_campaign *campaign, const dc_failure *failure,
                             const dc_scenario *found_in, uint32_t rounds)
{
    search s = {campaign, *failure, .with_short_timeout = is_stuck(failure)};
    dc_scenario scenario = *found_in;
    s.is_race = dc_defect_may_be_race(&failure->defect) && needs_threads(&s, &scenario, rounds);
    if (s.is_race && known_race(campaign))
        return known_race(campaign);
    if (!s.is_race && known_cause(campaign, &s.failure))
        return known_cause(campaign, &s.failure);
    if (campaign->shrinks)
        shrink(&s, &scenario);
    if (s.is_race)
        s.failure.defect = dc_defect_as_race(s.failure.defect);
    return add_cause(campaign, &s.failure, &scenario);
}

static void take_in(dc_campaign *campaign, const dc_failure *failure, const dc_scenario *scenario,
                    uint32_t rounds)
{
    bool may_be_luck = scenario && scenario->order == DC_TOGETHER && !is_stuck(failure);
    dc_cause *cause = may_be_luck ? NULL : known_cause(campaign, failure);
    if (!cause) {
        cause = scenario ? investigate(campaign, failure, scenario, rounds)
                         : add_cause(campaign, failure, NULL);
        /* What a race has caused once, something else may cause on one thread. */
        if (cause->failure.defect.rule != DC_RULE_TOOL_RACE &&
            campaign->known_count < DC_COUNT(campaign->known)) {
            campaign->known[campaign->known_count].defect = failure->defect;
            campaign->known[campaign->known_count++].cause = cause;
        }
    }
    cause->count++;
    campaign->checked[cause->failure.defect.rule] = true;
    campaign->has_hung |= is_stuck(failure);
}

static void take_in_all(dc_campaign *campaign, const dc_observation *seen,
                        const dc_scenario *scenario)
{
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        campaign->checked[rule] |= seen->outcome.checked[rule];
    for (size_t i = 0; i < seen->outcome.count; i++)
        take_in(campaign, &seen->failures[i], scenario, seen->rounds);
}

void dc_campaign_note(dc_campaign *campaign, const dc_observation *seen)
{
    take_in_all(campaign, seen, NULL);
}

/* After one hang, scenarios run with the short time-out. Whether this one must run again with the
 * full one, because it ran out of time or is stuck in a new way. */
static bool needs_full_timeout(dc_campaign *campaign, const dc_scenario *scenario,
                               const dc_observation *seen)
{
    if (seen->outcome.count == 0 || !is_stuck(&seen->failures[0]))
        return seen->outcome.abandoned == DC_ABANDONED_FOR_TIME;
    return !known_cause(campaign, &seen->failures[0]) &&
           !(dc_program_threads(&scenario->program) > 1 && known_race(campaign));
}

void dc_campaign_play(dc_campaign *campaign, const dc_scenario *scenario, dc_observation *out)
{
    observe(campaign, scenario, campaign->has_hung, out);
    if (campaign->has_hung && needs_full_timeout(campaign, scenario, out))
        observe(campaign, scenario, false, out);
    campaign->scenarios++;
    campaign->supervisor.subject.chains |= out->trial.chains;
    campaign->failed_scenarios +=
        out->outcome.count > 0 && out->failures[0].defect.rule != DC_RULE_TOOL_CHANGES_HOST;
    take_in_all(campaign, out, scenario);
}
