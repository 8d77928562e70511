/* The scenarios under `devcheck run`, as a user would run them. */
#include <string.h>
#include <sys/param.h>

#include "gpu_tests/driver/checks.h"
#include "gpu_tests/driver/files.h"

typedef struct {
    child process;
    json_t *report; /* NULL if there is none */
} checked_run;

static checked_run run_checked(const setup *node, scenario played, const dc_leniency *leniency)
{
    char directory[PATH_MAX], out[PATH_MAX + 16], report[PATH_MAX + 16];
    make_temporary_directory(directory);
    snprintf(out, sizeof out, "%s/run", directory);
    snprintf(report, sizeof report, "%s/report.json", directory);
    command line = {0};
    command_add(&line, LIST(node->devcheck, "run", "--strict", "--out", out, "--json", report));
    command_add_node(&line, node);
    if (played.defect == DC_RULE_DEFAULT_INSTANCE)
        command_add(&line, LIST("--forbid-default-instance"));
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        if (leniency->allowed[rule])
            command_add(&line, LIST("--allow", dc_rules[rule].id));
    command_add(&line, LIST("--"));
    command_add_scenario(&line, played);

    checked_run run = {.process = child_run(NULL, line.words)};
    run.report = json_load_file(report, 0, NULL);
    remove_directory(directory);
    return run;
}

static void finish(checked_run *run, bool passed)
{
    if (!passed)
        tally_explain(&run->process);
    child_free(&run->process);
    json_decref(run->report);
}

static bool lists_rule(const json_t *report, const char *list, dc_rule rule)
{
    size_t i;
    json_t *entry;
    json_array_foreach (json_object_get(report, list), i, entry)
        if (!strcmp(text_at(entry, "rule"), dc_rules[rule].id))
            return true;
    return false;
}

void check_clean(const setup *node, scenario played, json_int_t launches)
{
    checked_run run = run_checked(node, played, &node->leniency);
    json_int_t witnessed = number_at(run.report, "launches");
    bool passed = run.process.status == DC_EXIT_CLEAN && launches > 0 && witnessed >= launches;
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        if (dc_rule_needs_witness(rule) && !node->unseen[rule] &&
            lists_rule(run.report, "unchecked", rule))
            passed = false;
    finish(&run, tally(passed, "the checker sees %lld launches of %lld, and finds nothing",
                       witnessed, launches));
}

void check_defects(const setup *node, const char *program, int count)
{
    /* Not device 127, where a spilt instance carries on into the type. */
    char device[32];
    snprintf(device, sizeof device, "--kokkos-device-id=%d", MIN(count - 1, 126));
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++) {
        if (dc_rules[rule].group != DC_GROUP_CALLS)
            continue;
        if (node->unseen[rule]) {
            tally_not_run("%s cannot be seen on this runtime", dc_rules[rule].id);
            continue;
        }
        if (count == 1 && rule == DC_RULE_FOREIGN_MEMORY) {
            tally_not_run("%s needs two devices; add --virtual-gpus 2", dc_rules[rule].id);
            continue;
        }
        if (count == 1 &&
            (rule == DC_RULE_FENCE_WITHOUT_DEVICE || rule == DC_RULE_KERNEL_WITHOUT_DEVICE)) {
            tally_not_run("%s cannot show on device 0; add --virtual-gpus 2", dc_rules[rule].id);
            continue;
        }
        checked_run run = run_checked(node, (scenario){program, device, rule}, &(dc_leniency){0});
        bool caught =
            run.process.status == DC_EXIT_FOUND && lists_rule(run.report, "findings", rule);
        finish(&run, tally(caught, "the checker catches a planted %s", dc_rules[rule].id));
    }
}
