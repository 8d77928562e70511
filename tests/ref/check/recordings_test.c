/* Callbacks and driver calls of real Kokkos on a real GPU, replayed. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/ref/check/script.h"

static uint64_t number_after(const char *field, const char *prefix)
{
    return field ? strtoull(field + strlen(prefix), NULL, 0) : 0;
}

static void replay_driver_call(char *const *field)
{
    static const char *const names[] = {"cuLaunch", "cuMemset", "cuStreamSync", "cuCtxSync"};
    for (dc_work_kind kind = 0; kind < DC_COUNT(names); kind++)
        if (strstr(field[1], names[kind]))
            cuda(kind, (uint32_t)number_after(field[2], "ordinal="),
                 number_after(field[3], "stream="));
}

static void replay_row(char *const *field)
{
    static const char *const calls[] = {"_for", "_reduce", "_scan", "_fence"};
    static uint64_t handles[100];
    if (!strcmp(field[0], "init_library"))
        check.options.release = dc_release_detect(number_after(field[1], ""), NULL);
    if (!strcmp(field[0], "declare_metadata"))
        dc_check_metadata(&check, field[1], field[2]);
    if (!strcmp(field[0], "driver"))
        replay_driver_call(field);
    for (dc_call call = 0; call < DC_CALL_COUNT; call++) {
        if (!strstr(field[0], calls[call]))
            continue;
        uint64_t *handle = &handles[number_after(field[1], "") % DC_COUNT(handles)];
        if (*field[0] == 'b')
            *handle = begin(call, field[3], (uint32_t)number_after(field[2], ""));
        else
            end(call, *handle);
    }
}

/* Expects the rules that fire, as a set of bits. */
static void replay(const char *name, unsigned expected)
{
    char line[512];
    snprintf(line, sizeof line, "ref/vectors/recordings/kokkos-%s.tsv", name);
    FILE *file = fopen(line, "r");
    cr_assert_not_null(file, "%s", line);
    start("2.9");
    while (fgets(line, sizeof line, file)) {
        char *field[4], *rest = strtok(line, "\n");
        for (size_t i = 0; i < DC_COUNT(field); i++)
            field[i] = strsep(&rest, "\t");
        replay_row(field);
    }
    fclose(file);
    const char *text = verdict();
    for (dc_rule rule = 0; rule < DC_ID_RULE_COUNT; rule++)
        cr_expect_eq(check.findings.count[rule] > 0, expected >> rule & 1, "%s", text);
    cr_expect_eq(check.totals.witnessed, 10); /* all kernels but the empty range */
}

Test(recordings, kokkos_4_6_01_on_device_0_is_clean)
{
    replay("4.6.01-gpu0", 0);
}

Test(recordings, kokkos_4_6_01_on_device_3_loses_the_device_in_its_fences)
{
    replay("4.6.01-virtual3", 1u << DC_RULE_FENCE_WITHOUT_DEVICE);
    cr_expect_eq(first(DC_RULE_FENCE_WITHOUT_DEVICE)->reported, 0x02000001);
    cr_expect_eq(first(DC_RULE_FENCE_WITHOUT_DEVICE)->expected, 0x02060001);
}

Test(recordings, kokkos_3_6_00_puts_the_type_in_the_device_field)
{
    replay("3.6.00-gpu0", 1u << DC_RULE_TYPE_IN_DEVICE_FIELD);
}

Test(recordings, kokkos_3_6_00_on_device_3_also_names_no_device)
{
    replay("3.6.00-virtual3",
           1u << DC_RULE_TYPE_IN_DEVICE_FIELD | 1u << DC_RULE_KERNEL_WITHOUT_DEVICE);
    cr_expect_eq(first(DC_RULE_KERNEL_WITHOUT_DEVICE)->expected, 0x02060001);
}
