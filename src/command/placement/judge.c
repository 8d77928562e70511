#include "src/command/placement/judge.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/system/cpus.h"

#define RANKS_LISTED 64 /* in a folded finding's JSON; its count has them all */
#define RANKS_NAMED 8   /* in text */

dc_judge dc_judge_new(dc_verdict *verdict)
{
    return (dc_judge){verdict, json_object()};
}

void dc_judge_free(dc_judge *judge)
{
    json_decref(judge->folded);
    judge->folded = NULL;
}

/* Counts the rank under the finding of this rule, kind and setting's name. True if that is new, and
 * is the caller's to word. */
static bool fold(dc_judge *judge, dc_rule rule, dc_why kind, const char *setting, int64_t rank,
                 json_t **finding)
{
    char key[96];
    snprintf(key, sizeof key, "%d %d %.*s", (int)rule, (int)kind,
             setting ? (int)strcspn(setting, "=") : 0, setting ? setting : "");
    *finding = json_object_get(judge->folded, key);
    if (!*finding) {
        *finding =
            dc_verdict_add(judge->verdict, rule, dc_rules[rule].severity, 1, json_string(""));
        json_object_set_new(*finding, "ranks", json_pack("[I]", (json_int_t)rank));
        json_object_set_nocheck(judge->folded, key, *finding);
        return true;
    }
    json_t *count = json_object_get(*finding, "count"), *ranks = json_object_get(*finding, "ranks");
    json_integer_set(count, json_integer_value(count) + 1);
    if (json_array_size(ranks) < RANKS_LISTED)
        json_array_append_new(ranks, json_integer(rank));
    return false;
}

/* Takes over `what`. */
static void word(json_t *finding, int64_t rank, json_t *what)
{
    json_object_set_new(finding, "message",
                        dc_json_format("rank %" PRId64 ", %s", rank, json_string_value(what)));
    json_decref(what);
}

static const dc_reason *find_reason(const dc_placement *placement, dc_why why)
{
    for (size_t i = 0; i < placement->reasons.count; i++)
        if (placement->reasons.list[i].why == why)
            return &placement->reasons.list[i];
    return NULL;
}

static void judge_reason(dc_judge *judge, int64_t rank, const dc_placement *placement,
                         const dc_reason *reason)
{
    bool stops = dc_reason_group_of(reason->why) == DC_REASON_STOP;
    json_t *finding;
    if (!fold(judge, stops ? DC_RULE_ASSIGNMENT_ABORTS : DC_RULE_SETTING_MISREAD, reason->why,
              reason->setting, rank, &finding))
        return;
    word(finding, rank, dc_reason_text(placement->release, reason));
    if (dc_reason_remedy(reason))
        json_object_set_new(finding, "remedy", json_string(dc_reason_remedy(reason)));
    for (const dc_reason *step = placement->reasons.list; stops && step < reason; step++)
        dc_finding_explain(finding, dc_reason_text(placement->release, step));
}

/* The variables matter only where a rank's number chose among several devices. */
static void judge_local_rank(dc_judge *judge, int64_t rank, const dc_placement *placement)
{
    const dc_ranks *ranks = &placement->ranks;
    const dc_reason *read = find_reason(placement, DC_WHY_LOCAL_RANK);
    if (placement->candidates < 2 || !ranks->source ||
        !(read || find_reason(placement, DC_WHY_NO_RANK)))
        return;
    json_t *finding;
    if (!placement->by_policy && (!read || read->number != ranks->local_rank) &&
        !dc_assign_reads(placement->release, ranks->launcher) &&
        fold(judge, DC_RULE_LOCAL_RANK_UNKNOWN, 0, ranks->source, rank, &finding))
        word(finding, rank,
             dc_json_format("Kokkos %s does not read %s",
                            dc_release_spell(placement->release.version).text,
                            ranks->launcher->local_rank));
    if (ranks->conflict &&
        fold(judge, DC_RULE_LOCAL_RANK_CONFLICT, 0, ranks->conflict, rank, &finding)) {
        word(finding, rank, dc_json_format("%.99s but %.99s", ranks->source, ranks->conflict));
        if (read)
            dc_finding_explain(finding, dc_json_format("%.99s wins", read->setting));
    }
}

static bool is_said_before(const dc_reason *first, const dc_reason *reason)
{
    while (first->why != reason->why || first->setting != reason->setting)
        first++;
    return first < reason;
}

void dc_judge_settings(dc_judge *judge, int64_t rank, const dc_placement *placement)
{
    const dc_reason *list = placement->reasons.list;
    for (const dc_reason *reason = list; reason < list + placement->reasons.count; reason++) {
        dc_reason_group group = dc_reason_group_of(reason->why);
        if ((group == DC_REASON_MISREADING || group == DC_REASON_STOP) &&
            !is_said_before(list, reason))
            judge_reason(judge, rank, placement, reason);
    }
    judge_local_rank(judge, rank, placement);
}

/* "0, 1 and 2", or "0, 1, ... and 9 more". */
static void name_ranks(const json_t *ranks, char *text, size_t size)
{
    size_t count = json_array_size(ranks);
    *text = '\0';
    for (size_t i = 0; i < count && i < RANKS_NAMED; i++)
        dc_append(text, size, "%s%" JSON_INTEGER_FORMAT,
                  i == 0           ? ""
                  : i + 1 == count ? " and "
                                   : ", ",
                  json_integer_value(json_array_get(ranks, i)));
    if (count > RANKS_NAMED)
        dc_append(text, size, " and %zu more", count - RANKS_NAMED);
}

static void report_sharing(dc_judge *judge, const dc_node_use *node, size_t site, json_t *ranks,
                           size_t idle)
{
    char names[(RANKS_NAMED + 2) * sizeof " and -9223372036854775808"];
    name_ranks(ranks, names, sizeof names);
    json_t *finding =
        dc_verdict_add(judge->verdict, DC_RULE_GPU_SHARED, idle ? DC_ERROR : DC_WARNING, 1,
                       dc_json_format("ranks %s use %s%s%s", names, node->sites[site].name,
                                      node->host ? " on " : "", node->host ? node->host : ""));
    if (idle)
        dc_finding_explain(finding, dc_json_format("%zu of the node's %zu GPUs %s idle", idle,
                                                   node->site_count, idle == 1 ? "is" : "are"));
    json_object_set_new(finding, "host", dc_json_text(node->host));
    json_object_set_new(finding, "gpu", dc_json_text(node->sites[site].name));
    json_object_set(finding, "ranks", ranks);
}

void dc_judge_sharing(dc_judge *judge, const dc_node_use *node)
{
    json_t *users = json_array(), *ranks;
    size_t idle = node->site_count, site;
    for (site = 0; site < node->site_count; site++)
        json_array_append_new(users, json_array());
    for (const dc_gpu_use *use = node->uses; use < node->uses + node->use_count; use++) {
        ranks = json_array_get(users, use->site);
        idle -= json_array_size(ranks) == 0;
        json_array_append_new(ranks, json_integer(use->rank));
    }
    json_array_foreach (users, site, ranks)
        if (json_array_size(ranks) > 1)
            report_sharing(judge, node, site, ranks, idle);
    json_decref(users);
}

static void report_distance(dc_judge *judge, const dc_node_use *node, const dc_gpu_use *use,
                            const dc_gpu_site *nearest)
{
    json_t *finding;
    const dc_gpu_site *used = &node->sites[use->site];
    if (fold(judge, DC_RULE_FAR_GPU, 0, NULL, use->rank, &finding))
        json_object_set_new(finding, "message", json_string("a rank's GPU is not its nearest"));
    if (json_array_size(json_object_get(finding, "details")) < RANKS_NAMED)
        dc_finding_explain(finding, dc_json_format("rank %" PRId64
                                                   "%s%s, on CPUs %.60s, uses %s; %s is nearer",
                                                   use->rank, node->host ? " of " : "",
                                                   node->host ? node->host : "", use->cpus,
                                                   used->name, nearest->name));
}

/* False if the rank's CPUs or its GPU's are not known. */
static bool judge_use(dc_judge *judge, const dc_node_use *node, const dc_surroundings *around,
                      const dc_gpu_use *use)
{
    dc_cpus cpus;
    const dc_cpus *beside = &around[use->site].beside;
    if (!use->cpus || dc_cpus_parse(use->cpus, &cpus) != DC_OK || !dc_cpus_common(beside, beside))
        return false;
    dc_distance least = dc_cpus_distance(&cpus, &around[use->site]);
    size_t nearest = use->site;
    for (size_t site = 0; site < node->site_count && least > DC_PARTLY_BESIDE; site++) {
        dc_distance distance = dc_cpus_distance(&cpus, &around[site]);
        if (distance < least) {
            least = distance;
            nearest = site;
        }
    }
    if (node->is_far)
        node->is_far[use - node->uses] = nearest != use->site;
    if (nearest != use->site)
        report_distance(judge, node, use, &node->sites[nearest]);
    return true;
}

static void read_if_known(const char *text, dc_cpus *out)
{
    if (!text || dc_cpus_parse(text, out) != DC_OK)
        *out = (dc_cpus){{0}};
}

size_t dc_judge_locality(dc_judge *judge, const dc_node_use *node)
{
    dc_surroundings *around = node->site_count ? malloc(node->site_count * sizeof *around) : NULL;
    if (!around)
        return 0;
    for (size_t site = 0; site < node->site_count; site++) {
        read_if_known(node->sites[site].cpus, &around[site].beside);
        read_if_known(node->sites[site].package_cpus, &around[site].package);
    }
    size_t judged = 0;
    for (const dc_gpu_use *use = node->uses; use < node->uses + node->use_count; use++)
        judged += judge_use(judge, node, around, use);
    free(around);
    return judged;
}
