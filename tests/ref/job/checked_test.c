/* Whether a rule was checked, and whether a job may pass. */
#include "tests/ref/job/jobs.h"

TestSuite(checked, .init = reset, .fini = reset);

#define EXPECT_GAP(process, rule, gap)                                                             \
    cr_expect_eq(dc_job_gap(process, DC_RULE_##rule), DC_GAP_##gap)

static dc_job_rule_state state_of(dc_rule rule)
{
    judge();
    return dc_job_rule_state_of(&job, &leniency, rule, false);
}

#define EXPECT_STATE(rule, expected, listed)                                                       \
    cr_expect(state_of(DC_RULE_##rule).gap == DC_GAP_##expected &&                                 \
                  state_of(DC_RULE_##rule).is_listed == (listed),                                  \
              "gap %d", state_of(DC_RULE_##rule).gap)

Test(checked, each_lack_takes_away_only_the_rules_that_need_it)
{
    dc_job_process *process = add_rank(0, 1);
    judge();
    EXPECT_GAP(process, TOOL_CRASH, OTHER_COMMAND);
    EXPECT_GAP(process, GPU_UNUSED, NONE);
    EXPECT_GAP(process, OUTSIDE_ALLOCATION, NO_ALLOCATION);
    EXPECT_GAP(process, GPU_CONTENDED, OUTSIDERS_NOT_LISTED);
    gpus[1].has_outsiders_listed = true;
    EXPECT_GAP(process, GPU_CONTENDED, NONE);
    EXPECT_GAP(process, FAR_GPU, NO_LOCALITY);
    gpus[1].around = around("0", "0");
    EXPECT_GAP(process, FAR_GPU, NO_CPUS);
    process->cpus = cpus("0");
    EXPECT_GAP(process, FAR_GPU, NONE);

    process->devices[2].has_context = true;
    EXPECT_GAP(process, STRAY_CONTEXT, NONE);
    process->has_unseen_work = true;
    EXPECT_GAP(process, STRAY_CONTEXT, WITNESS_ENDED);
    EXPECT_GAP(process, GPU_SHARED, NONE);
    process->devices[2].has_context = false;
    EXPECT_GAP(process, STRAY_CONTEXT, NONE);
    process->has_contexts = false;
    EXPECT_GAP(process, STRAY_CONTEXT, CONTEXTS_NOT_LISTED);
    process->tells_contexts = false;
    EXPECT_GAP(process, STRAY_CONTEXT, CONTEXTS_NOT_TOLD);

    EXPECT_GAP(process, ASSIGNMENT_MISMATCH, NONE);
    process->has_selection = false;
    EXPECT_GAP(process, ASSIGNMENT_MISMATCH, NO_SELECTION);
    process->has_lost_flags = process->lacks_peers = true;
    EXPECT_GAP(process, SETTING_MISREAD, FLAGS_LOST);
    EXPECT_GAP(process, GPU_SHARED, RANKS_ELSEWHERE);
    EXPECT_GAP(process, FAR_GPU, NONE);

    process->devices[1].is_used = false;
    EXPECT_GAP(process, GPU_SHARED, GPU_NOT_TOLD);
    process->device_count = 1;
    EXPECT_GAP(process, GPU_SHARED, GPU_NOT_TOLD);
    process->device_count = 0;
    EXPECT_GAP(process, GPU_SHARED, NO_GPU_LIST);
    EXPECT_GAP(process, GPU_UNUSED, NONE);
    process->evidence.has_gpu_work = false;
    EXPECT_GAP(process, GPU_SHARED, NO_GPU_WORK);
    EXPECT_GAP(process, GPU_UNUSED, NO_GPU_SEEN);
    process->device_count = 1;
    EXPECT_GAP(process, GPU_UNUSED, NONE);
    process->evidence.has_witness = false;
    EXPECT_GAP(process, GPU_SHARED, NO_WITNESS);
    EXPECT_GAP(process, GPU_UNUSED, NO_WITNESS);
    EXPECT_GAP(process, CPUS_SHARED, NONE);
    process->has_placement = process->evidence.has_kokkos = false;
    EXPECT_GAP(process, CPUS_SHARED, NO_PLACEMENT);
    EXPECT_GAP(process, ASSIGNMENT_ABORTS, NO_KOKKOS);
}

/* A judged process that gives every rule of placement its chance. */
static dc_job_process *well_known(void)
{
    static const char *const four_gpus[] = {"SLURM_GPUS_ON_NODE=4", NULL};
    reset();
    gpus[0].around = around("0", "0");
    gpus[0].has_outsiders_listed = true;
    dc_job_process *process = add_rank(0, 0);
    process->settings.environment = four_gpus;
    process->cpus = cpus("0");
    judge();
    return process;
}

static void expect_placement_rules(bool are_checked, const char *expected)
{
    char ids[512] = "", *end = ids;
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        if (dc_rules[rule].group == DC_GROUP_PLACEMENT &&
            are_checked == (dc_job_gap(job.processes, rule) == DC_GAP_NONE))
            end = stpcpy(stpcpy(end, end > ids ? " " : ""), dc_rules[rule].id);
    cr_expect_str_eq(ids, expected, "\"%s\" and not \"%s\"", ids, expected);
}

#define EXPECT_LOST(ids) expect_placement_rules(false, ids)
#define EXPECT_LEFT(ids) expect_placement_rules(true, ids)

Test(checked, no_rule_of_placement_counts_without_what_it_compares)
{
    well_known();
    EXPECT_LOST("");
    well_known()->evidence.has_gpu_work = false;
    EXPECT_LEFT("gpu-unused cpus-shared");
    well_known()->devices->node_gpu = DC_NONE;
    EXPECT_LEFT("setting-misread gpu-unused cpus-shared");
    well_known()->evidence.has_kokkos = false;
    EXPECT_LOST("assignment-mismatch assignment-aborts local-rank-unknown local-rank-conflict");
    well_known()->has_lost_flags = true;
    EXPECT_LOST("assignment-mismatch assignment-aborts local-rank-unknown local-rank-conflict "
                "setting-misread");
    well_known()->cpus = NULL;
    EXPECT_LOST("far-gpu cpus-shared far-cpus");
    well_known()->lacks_peers = true;
    EXPECT_LOST("gpu-shared gpu-idle");
    well_known()->predicted = &(dc_placement){0};
    EXPECT_LOST("assignment-mismatch stray-context gpu-unused gpu-contended");
}

Test(checked, every_gpu_in_use_must_be_known_but_only_an_allocation_needs_its_number)
{
    dc_job_process *process = add_rank(0, 0);
    process->devices[0].number = process->devices[1].number = DC_NONE;
    gpus[1].is_partition = true;
    judge();
    EXPECT_GAP(process, GPU_SHARED, NONE);
    process->devices[1].is_used = true;
    EXPECT_GAP(process, GPU_SHARED, GPUS_NOT_COMPARABLE);
}

Test(checked, predictions_and_snapshots_show_no_calls)
{
    dc_placement placement = {0};
    dc_job_process *process = add_rank(0, DC_NONE);
    process->is_snapshot = true;
    EXPECT_GAP(process, UNPAIRED_EVENT, ONLY_PREDICTED);
    process->is_snapshot = false;
    process->predicted = &placement;
    process->evidence.has_gpu_work = true;
    EXPECT_GAP(process, UNPAIRED_EVENT, ONLY_PREDICTED);
    EXPECT_GAP(process, STRAY_CONTEXT, ONLY_PREDICTED);
    EXPECT_GAP(process, ASSIGNMENT_ABORTS, NONE);
    EXPECT_GAP(process, GPU_SHARED, GPUS_NOT_COMPARABLE);
    placement = (dc_placement){.own_gpus = true, .reasons.outcome = DC_UNDECIDED};
    EXPECT_GAP(process, GPU_SHARED, NUMBERED_BY_TASK);
    EXPECT_GAP(process, ASSIGNMENT_ABORTS, UNDECIDED);
    EXPECT_GAP(process, SETTING_MISREAD, NONE);
}

Test(checked, a_stated_limit_stands_where_the_rule_applies)
{
    const char *stated[DC_RULE_LIMIT] = {
        [DC_RULE_UNPAIRED_EVENT] = "full", [DC_RULE_DEFAULT_INSTANCE] = "full"};
    dc_job_process *process = add_rank(0, 0);
    process->stated_gaps = stated;
    process->is_forked = true;
    EXPECT_GAP(process, UNPAIRED_EVENT, STATED);
    EXPECT_GAP(process, DEFAULT_INSTANCE, OTHER_COMMAND);
    EXPECT_GAP(process, FIELD_OVERFLOW, NONE);
    process->evidence.has_witness = false;
    cr_expect_eq(dc_job_witness_gap(process), DC_GAP_NONE);
    process->is_forked = false;
    cr_expect_eq(dc_job_witness_gap(process), DC_GAP_NO_WITNESS);
    process->evidence.has_witness = true;
    stated[DC_RULE_STREAM_MISMATCH] = "missed";
    cr_expect_eq(dc_job_witness_gap(process), DC_GAP_STATED);
    stated[DC_RULE_STREAM_MISMATCH] = NULL;
    stated[DC_RULE_DEVICE_MISMATCH] = "missed";
    cr_expect_eq(dc_job_witness_gap(process), DC_GAP_STATED);
    process->evidence.has_gpu_work = false;
    cr_expect_eq(dc_job_witness_gap(process), DC_GAP_NONE);
}

Test(checked, one_occasion_is_enough_and_one_blind_process_is_too_many)
{
    add_rank(0, DC_NONE);
    add_rank(1, DC_NONE);
    add_rank(2, 0)->evidence.has_fenced_off_device_0 = true;
    EXPECT_STATE(FENCE_WITHOUT_DEVICE, NONE, false);
    EXPECT_STATE(DEVICE_MISMATCH, NONE, false);
    cr_expect_eq(state_of(DC_RULE_DEVICE_MISMATCH).coverage, DC_CHECKED);
    EXPECT_STATE(GPU_SHARED, ONE_RANK, false);
    EXPECT_STATE(STREAM_MISMATCH, HOST_ONLY, true);
    cr_expect(!dc_job_rule_state_of(&job, &leniency, DC_RULE_STREAM_MISMATCH, true).gap);

    job.processes[0].evidence.has_gpu_work = true;
    EXPECT_STATE(DEVICE_MISMATCH, NO_LAUNCH_IN_KERNEL, true);
    cr_expect(dc_job_rule_state_of(&job, &leniency, DC_RULE_DEVICE_MISMATCH, true).is_listed);
    job.processes[1].evidence.has_witness = false;
    EXPECT_STATE(DEVICE_MISMATCH, NO_WITNESS, true);
    job.processes[2].evidence.witnessed_kernels = 0;
    EXPECT_STATE(DEVICE_MISMATCH, NO_LAUNCH_IN_KERNEL, true);
}

Test(checked, advice_and_what_does_not_apply_are_listed_only_if_asked_for)
{
    add_rank(0, 0);
    add_rank(1, 1);
    EXPECT_STATE(GPU_SHARED, NONE, false);
    EXPECT_STATE(FAR_GPU, NO_LOCALITY, true);
    EXPECT_STATE(FOREIGN_MEMORY, MEMORY_UNWITNESSED, true);
    EXPECT_STATE(FAR_CPUS, NO_LOCALITY, false);
    EXPECT_STATE(DEFAULT_INSTANCE, NOT_ASKED_FOR, false);
    leniency.denied[DC_RULE_FAR_CPUS] = leniency.required[DC_RULE_DEFAULT_INSTANCE] = true;
    leniency.required[DC_RULE_GPU_SHARED] = true;
    EXPECT_STATE(FAR_CPUS, NO_LOCALITY, true);
    EXPECT_STATE(DEFAULT_INSTANCE, NOT_ASKED_FOR, true);
    EXPECT_STATE(GPU_SHARED, NONE, false);
}

Test(checked, with_no_record_or_no_gpu_work_only_the_usual_rules_are_listed)
{
    EXPECT_STATE(DEVICE_MISMATCH, NO_RECORD, true);
    EXPECT_STATE(GPU_SHARED, NO_RECORD, true);
    EXPECT_STATE(FOREIGN_MEMORY, NO_RECORD, false);
    EXPECT_STATE(OUTSIDE_ALLOCATION, NO_RECORD, false);
    EXPECT_STATE(TOOL_CRASH, NO_RECORD, false);
    reset();
    add_rank(0, DC_NONE)->settings.environment = LIST("SLURM_GPUS_ON_NODE=1");
    EXPECT_STATE(GPU_SHARED, NO_GPU_WORK, true);
    EXPECT_STATE(OUTSIDE_ALLOCATION, NO_GPU_WORK, false);
}

static bool may_pass(size_t losses)
{
    dc_job_rule_state states[DC_RULE_LIMIT];
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        states[rule] = state_of(rule);
    return dc_job_may_pass(&job, &leniency, states, losses);
}

Test(checked, every_forbidden_region_must_have_been_entered)
{
    dc_job_region regions[] = {{"a", true}, {"b", false}};
    add_rank(0, 0)->evidence.forbids_default = true;
    add_rank(1, 1);
    job.regions = regions;
    job.region_count = 1;
    cr_expect(may_pass(0));
    job.region_count = 2;
    cr_expect(!may_pass(0) && dc_job_region_not_entered(&job) == &regions[1]);
    regions[0].was_entered = false;
    cr_expect_eq(dc_job_region_not_entered(&job), &regions[0]);
    EXPECT_STATE(DEFAULT_INSTANCE, REGION_NOT_ENTERED, true);
    EXPECT_STATE(UNPAIRED_EVENT, NONE, false);
    job.processes->evidence.dialect = DC_DIALECT_ZERO;
    EXPECT_STATE(DEFAULT_INSTANCE, IDS_ARE_ZERO, true);
}

Test(checked, a_pass_needs_a_checked_rule_no_loss_and_any_required_witness)
{
    cr_expect(dc_job_meets_requests(&job, &leniency, NULL));
    cr_expect(!dc_job_meets_requests(&job, &(dc_leniency){.requires_witness = true}, NULL));
    dc_job_process *process = add_rank(0, DC_NONE);
    process->cpus = cpus("0");
    cr_expect(may_pass(0) && !may_pass(1));
    leniency.requires_witness = true;
    cr_expect(may_pass(0));
    process->evidence.has_witness = false;
    cr_expect(!may_pass(0));
    leniency.requires_witness = false;
    cr_expect(may_pass(0));
    process->evidence.kernels = 0; /* only advice is left */
    cr_expect(!may_pass(0));
}

Test(checked, a_required_witness_is_required_of_every_process)
{
    leniency.requires_witness = true;
    add_rank(0, 0);
    add_rank(1, 1)->evidence.has_witness = false;
    cr_expect(!may_pass(0));
}

Test(checked, any_one_rule_but_advice_is_enough_for_a_pass)
{
    for (dc_rule checked = 0; checked < DC_RULE_LIMIT; checked++) {
        dc_job_rule_state states[DC_RULE_LIMIT];
        for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
            states[rule].gap = rule == checked ? DC_GAP_NONE : DC_GAP_NO_CALLBACKS;
        cr_expect_eq(dc_job_may_pass(&job, &leniency, states, 0),
                     dc_rules[checked].severity != DC_ADVICE, "%s", dc_rules[checked].id);
    }
}

Test(checked, files)
{
    static const struct {
        dc_job_file file;
        dc_job_file_state state;
    } rows[] = {
        {{.has_totals = true}, DC_FILE_UNFINISHED},
        {{.is_forked = true}, DC_FILE_WHOLE},
        {{.ends = true}, DC_FILE_LACKS_TOTALS},
        {{.ends = true, .has_totals = true}, DC_FILE_WHOLE},
        {{.ends = true, .has_totals = true, .lines_stated = 1}, DC_FILE_LACKS_LINES},
        {{.ends = true, .has_totals = true, .findings_found = 1}, DC_FILE_LACKS_LINES},
        {{.ends = true, .has_totals = true, .lines_stated = DC_NONE, .findings_stated = DC_NONE},
         DC_FILE_WHOLE}};
    for (size_t i = 0; i < DC_COUNT(rows); i++)
        cr_expect_eq(dc_job_judge_file(&rows[i].file), rows[i].state, "row %zu", i);
}

Test(checked, an_idle_node_lists_only_what_a_snapshot_could_show)
{
    job.is_snapshot = true;
    dc_job_rule_state shared = dc_job_rule_state_of(&job, &leniency, DC_RULE_GPU_SHARED, false);
    cr_expect(shared.is_listed && shared.gap == DC_GAP_NO_GPU_WORK);
    cr_expect(!dc_job_rule_state_of(&job, &leniency, DC_RULE_FIELD_OVERFLOW, false).is_listed);
    cr_expect(!dc_job_rule_state_of(&job, &leniency, DC_RULE_ASSIGNMENT_ABORTS, false).is_listed);
    add_rank(0, 0);
    add_rank(1, 1);
    judge();
    cr_expect_eq(dc_job_rule_state_of(&job, &leniency, DC_RULE_GPU_SHARED, false).gap, DC_GAP_NONE);
}

Test(checked, runs)
{
#define FOUND .signal = DC_NONE, .files_found = 1
    static const struct {
        dc_job_run run;
        unsigned losses;
    } rows[] = {
        {{FOUND, .status = DC_NONE, .files_left = 1}, 0},
        {{FOUND, .status = DC_NONE, .has_result = true}, DC_LOSS_NO_STATUS},
        {{.has_result = true, .signal = 9, .was_emptied = true}, DC_LOSS_SIGNAL | DC_LOSS_EMPTIED},
        {{FOUND, .files_left = 2}, DC_LOSS_FILES},
        {{.signal = DC_NONE, .wants_virtual_gpus = true}, 0},
        {{FOUND, .wants_virtual_gpus = true}, DC_LOSS_NOT_VIRTUAL},
        {{FOUND, .wants_virtual_gpus = true, .has_virtual_gpus = true}, 0},
        {{FOUND, .wants_virtual_gpus = true, .has_virtual_gpus = true,
          .has_work_not_virtual = true},
         DC_LOSS_NOT_VIRTUAL},
        {{FOUND, .wants_simulation = true}, DC_LOSS_NOT_SIMULATED},
        {{FOUND, .wants_simulation = true, .has_simulation = true}, 0},
        {{FOUND, .wants_simulation = true, .has_simulation = true, .has_work_not_simulated = true},
         DC_LOSS_NOT_SIMULATED}};
    for (size_t i = 0; i < DC_COUNT(rows); i++)
        cr_expect_eq(dc_job_judge_run(&rows[i].run), rows[i].losses, "row %zu", i);
}
