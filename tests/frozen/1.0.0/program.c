/* A program written against 1.0.0. program.txt is what it printed there. */
#include <stdio.h>

#include "ref/assign.h"
#include "ref/check.h"
#include "ref/rules.h"
#include "ref/sample.h"
#include "src/guard/guard.h"

static void print_rules(void)
{
    for (dc_rule rule = 0; rule < DC_RULE_COUNT; rule++) {
        dc_rule found = DC_RULE_COUNT;
        dc_status status = dc_rule_find(dc_rules[rule].id, &found);
        printf("%s %d %d %d", dc_rules[rule].id, status, found, dc_rules[rule].severity);
        printf(rule < DC_FIRST_PLACEMENT_RULE && dc_rule_needs_witness(rule) ? " witness\n" : "\n");
    }
}

static void print_tables(void)
{
    for (int i = 0; i < DC_LAUNCHER_COUNT; i++)
        printf("%s %u %u\n", dc_launchers[i].local_rank, dc_launchers[i].kokkos_order,
               dc_launchers[i].kokkos_adopted);
    for (int i = 0; i < DC_MASK_COUNT; i++)
        puts(dc_masks[i]);
    for (int i = 0; i < DC_SAMPLE_VARIABLES; i++)
        puts(dc_sample_names[i]);
    for (uint32_t type = 0; type < DC_TYPE_COUNT; type++)
        printf("%s %d\n", dc_devid_type_name(type), dc_devid_type_is_host(type));
}

static void print_release(const char *name)
{
    const char *environment[] = {"SLURM_LOCALID=3", "CUDA_VISIBLE_DEVICES=5,2,7", NULL};
    dc_process process = {environment, NULL, 0};
    dc_release release;
    static dc_visible visible;
    if (dc_release_parse(name, &release) != DC_OK)
        return;
    const dc_series *series = release.series;
    printf("%s %u %d %u %d %u", dc_release_spell(release.version).text, series->interface_version,
           series->dialect, series->type_count, series->selection, series->rank_variables);
    dc_mask_apply(&process, &(dc_node_gpus){.vendor = DC_VENDOR_CUDA, .count = 8}, &visible);
    dc_assignment assignment = dc_assign_kokkos(release, &process, 2);
    printf(" gpu %d rank %d device %u\n", visible.gpus[assignment.ordinal].gpu,
           dc_launcher_ranks(&process).local_rank,
           dc_devid_decode(series->dialect, 0x02060001, false).id.device);
}

static void print_samples(void)
{
    const char *texts[DC_SAMPLE_VARIABLES] = {[DC_SAMPLE_PROB] = "10", [DC_SAMPLE_SEED] = "7"};
    dc_sample_settings settings;
    dc_sampler sampler;
    dc_sample_read(texts, &settings);
    dc_sample_start(&settings, &sampler);
    for (int kernel = 0; kernel < 100; kernel++)
        putchar(dc_sample_next(&sampler, DC_CALL_FOR, 1) ? 'x' : '.');
    putchar('\n');
}

static void print_findings(void)
{
    static dc_check check;
    static dc_thread thread;
    dc_check_start(&check, (dc_check_options){.release = dc_release_newest()});
    dc_event begin = {.kind = DC_EVENT_BEGIN, .devid = 0x02060001, .label = "axpy"};
    dc_event end = {.kind = DC_EVENT_END, .handle = dc_check_event(&check, &thread, &begin)};
    dc_work work = {.kind = DC_WORK_LAUNCH, .type = DC_TYPE_CUDA, .ordinal = 1, .stream = 9};
    dc_check_work(&check, &thread, &work);
    dc_check_event(&check, &thread, &end);
    dc_check_finalize(&check);
    const dc_finding *finding = &check.findings.of[DC_RULE_DEVICE_MISMATCH][0];
    printf("%u %s %x\n", check.findings.count[DC_RULE_DEVICE_MISMATCH], finding->label.text,
           (unsigned)finding->expected);
}

int main(void)
{
    print_rules();
    print_tables();
    print_release("3.5");
    print_release("3.6.00");
    print_release("4.2.01");
    print_release("5.1.1");
    print_samples();
    print_findings();
    printf("\"%s\"\n", dc_guard_message());
    return 0;
}
