#include "src/command/conform/campaign.h"

#include "src/command/conform/simplify.h"

#define ATTEMPTS 300
#define ATTEMPTS_ON_A_RACE 12
#define CONFIRMATIONS 3
#define HASTY_PATIENCE 0.1 /* seconds; enough to know a hang again, but not to prove one */

static bool is_stuck(const dc_failure *failure)
{
    return failure->rule == DC_RULE_TOOL_HANG && strcmp(failure->cause, "flood");
}

static void judge(dc_campaign *campaign, const dc_scenario *scenario, bool hastily,
                  dc_trial_outcome *out)
{
    double patience = campaign->supervisor.patience;
    if (hastily)
        campaign->supervisor.patience = HASTY_PATIENCE;
    campaign->broken = campaign->broken || !dc_judge_scenario(&campaign->supervisor, scenario, out);
    campaign->supervisor.patience = patience;
    if (campaign->broken)
        *out = (dc_trial_outcome){0};
}

static dc_cause *known_cause(const dc_campaign *campaign, const dc_failure *failure)
{
    for (size_t i = 0; i < campaign->known_count; i++) {
        const dc_failure *known = &campaign->known[i].failure;
        if (known->rule == failure->rule && known->site == failure->site &&
            !strcmp(known->cause, failure->cause))
            return campaign->known[i].cause;
    }
    return NULL;
}

/* A race shows in many ways, so all of them count as one cause. */
static dc_cause *known_race(dc_campaign *campaign)
{
    for (size_t i = 0; i < campaign->cause_count; i++)
        if (campaign->causes[i].failure.rule == DC_RULE_TOOL_RACE)
            return &campaign->causes[i];
    return NULL;
}

static dc_cause *add_cause(dc_campaign *campaign, const dc_failure *failure,
                           const dc_scenario *scenario)
{
    /* One misplaced end is of the wrong kind to one child, and missing to a child that lacks it. */
    bool by_rule_alone = failure->rule == DC_RULE_CHAIN_UNPAIRED;
    for (dc_cause *cause = campaign->causes; cause < campaign->causes + campaign->cause_count;
         cause++)
        if (scenario && cause->has_scenario && cause->failure.rule == failure->rule &&
            (by_rule_alone || !strcmp(cause->failure.cause, failure->cause)) &&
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
    bool hastily;
} hunt;

static bool shows_once(hunt *h, const dc_scenario *scenario, dc_failure *shown)
{
    dc_trial_outcome outcome;
    dc_progress("%s: shrinking, %zu calls", dc_rules[h->failure.rule].id, scenario->program.count);
    judge(h->campaign, scenario, h->hastily, &outcome);
    const dc_failure *found = dc_outcome_find(&outcome, &h->failure);
    /* A race may show in another way each time. */
    for (size_t i = 0; !found && scenario->order == DC_TOGETHER && i < outcome.count; i++)
        if (dc_failure_is_racy(&outcome.failures[i]) &&
            !known_cause(h->campaign, &outcome.failures[i]))
            found = &outcome.failures[i];
    if (found)
        *shown = *found;
    return found;
}

static bool still_fails(const dc_scenario *candidate, void *context)
{
    hunt *h = context;
    if (h->is_race && dc_program_threads(&candidate->program) == 1)
        return false;
    /* What needs luck must show every time, or the replay would disappoint. */
    dc_failure shown;
    for (int run = 0; run < (candidate->order == DC_TOGETHER ? CONFIRMATIONS : 1); run++)
        if (!shows_once(h, candidate, &shown))
            return false;
    h->failure = shown;
    return true;
}

/* Leaves *scenario on one thread if the failure shows there too. */
static bool needs_threads(hunt *h, dc_scenario *scenario, uint32_t rounds)
{
    if (dc_program_threads(&scenario->program) == 1)
        return false;
    dc_scenario serial = *scenario;
    dc_scenario_serialise(&serial);
    if (scenario->order == DC_TOGETHER && rounds > 0)
        serial.repeats = rounds - 1; /* racing threads stop early */
    if (h->failure.rule == DC_RULE_TOOL_RACE || !shows_once(h, &serial, &h->failure))
        return true;
    *scenario = serial;
    return false;
}

/* Shrinking stops where a failure barely shows, which may not be enough for the next run. */
static void leave_margin(hunt *h, dc_scenario *scenario, const dc_scenario *original)
{
    if (!strcmp(h->failure.cause, DC_STACK_OVERFLOW)) {
        scenario->depth += scenario->depth / 4;
        scenario->label_length += scenario->label_length / 4;
    }
    /* A sampler with a seed of its own may have picked one of few kernels by chance. */
    dc_failure shown;
    for (int run = 0; run < CONFIRMATIONS && scenario->repeats < original->repeats; run++)
        if (!shows_once(h, scenario, &shown))
            scenario->repeats = original->repeats;
}

static void shrink(hunt *h, dc_scenario *scenario)
{
    hunt before = *h;
    dc_scenario original = *scenario;
    dc_scenario_simplify(scenario, still_fails, h,
                         scenario->order == DC_TOGETHER ? ATTEMPTS_ON_A_RACE : ATTEMPTS);
    leave_margin(h, scenario, &original);
    if (!h->hastily)
        return;
    h->hastily = false;
    if (!shows_once(h, scenario, &h->failure)) {
        *h = before;
        *scenario = original;
    }
}

static dc_failure as_race(const dc_failure *failure)
{
    dc_failure race = *failure;
    race.rule = DC_RULE_TOOL_RACE;
    snprintf(race.message, sizeof race.message, "only with several threads, %.900s",
             failure->message);
    return race;
}

static dc_cause *investigate(dc_campaign *campaign, const dc_failure *failure,
                             const dc_scenario *found_in, uint32_t rounds)
{
    hunt h = {campaign, *failure, .hastily = is_stuck(failure)};
    dc_scenario scenario = *found_in;
    h.is_race = dc_failure_is_racy(failure) && needs_threads(&h, &scenario, rounds);
    if (h.is_race && known_race(campaign))
        return known_race(campaign);
    if (!h.is_race && known_cause(campaign, &h.failure))
        return known_cause(campaign, &h.failure);
    if (campaign->shrinks)
        shrink(&h, &scenario);
    if (h.is_race)
        h.failure = as_race(&h.failure);
    return add_cause(campaign, &h.failure, &scenario);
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
        if (cause->failure.rule != DC_RULE_TOOL_RACE &&
            campaign->known_count < DC_COUNT(campaign->known)) {
            campaign->known[campaign->known_count].failure = *failure;
            campaign->known[campaign->known_count++].cause = cause;
        }
    }
    cause->count++;
    campaign->checked[cause->failure.rule] = true;
    campaign->has_hung |= is_stuck(failure);
}

static void take_in_all(dc_campaign *campaign, const dc_trial_outcome *outcome,
                        const dc_scenario *scenario)
{
    for (dc_rule rule = 0; rule < DC_RULE_COUNT; rule++)
        campaign->checked[rule] |= outcome->checked[rule];
    for (size_t i = 0; i < outcome->count; i++)
        take_in(campaign, &outcome->failures[i], scenario, outcome->rounds);
}

void dc_campaign_note(dc_campaign *campaign, const dc_trial_outcome *outcome)
{
    take_in_all(campaign, outcome, NULL);
}

/* Whether haste has left something open that patience might settle. */
static bool needs_patience(dc_campaign *campaign, const dc_scenario *scenario,
                           const dc_trial_outcome *outcome)
{
    if (outcome->count == 0 || !is_stuck(&outcome->failures[0]))
        return outcome->abandoned;
    return !known_cause(campaign, &outcome->failures[0]) &&
           !(dc_program_threads(&scenario->program) > 1 && known_race(campaign));
}

void dc_campaign_play(dc_campaign *campaign, const dc_scenario *scenario, dc_trial_outcome *out)
{
    judge(campaign, scenario, campaign->has_hung, out);
    if (campaign->has_hung && needs_patience(campaign, scenario, out))
        judge(campaign, scenario, false, out);
    campaign->scenarios++;
    campaign->supervisor.subject.chains |= out->chains;
    campaign->failed_scenarios +=
        out->count > 0 && out->failures[0].rule != DC_RULE_TOOL_CHANGES_HOST;
    take_in_all(campaign, out, scenario);
}
