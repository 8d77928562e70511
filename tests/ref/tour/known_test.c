#include <criterion/criterion.h>

#include "ref/tour/known.h"

#define FOREIGN DC_SYMPTOM_BIT(DC_SYMPTOM_FOREIGN_MEMORY)
#define MEMSET DC_SYMPTOM_BIT(DC_SYMPTOM_MEMSET_ELSEWHERE)
#define UNREPORTED DC_SYMPTOM_BIT(DC_SYMPTOM_UNREPORTED_WORK)
#define NO_DEVICE DC_SYMPTOM_BIT(DC_SYMPTOM_FENCE_WITHOUT_DEVICE)

/* The last row lies beyond the list. */
static const dc_known_defect rows[] = {{"temporaries", "rotate", FOREIGN | MEMSET | UNREPORTED},
                                       {"fences", "*", NO_DEVICE},
                                       {"beyond", "*", ~0u}};
static const dc_known known = {rows, 2};

Test(symptoms, have_their_names_rules_and_places)
{
    static const struct {
        const char *name;
        dc_symptom symptom;
        dc_place needs;
    } wanted[] = {
        {"device-mismatch", DC_SYMPTOM_DEVICE_MISMATCH, DC_ON_ANOTHER_DEVICE},
        {"type-mismatch", DC_SYMPTOM_TYPE_MISMATCH, DC_ON_DEFAULT_INSTANCE},
        {"stream-mismatch", DC_SYMPTOM_STREAM_MISMATCH, DC_ON_ANOTHER_STREAM},
        {"field-overflow", DC_SYMPTOM_FIELD_OVERFLOW, DC_ON_ANOTHER_DEVICE},
        {"unpaired-event", DC_SYMPTOM_UNPAIRED_EVENT, DC_ON_DEFAULT_INSTANCE},
        {"fence-without-device", DC_SYMPTOM_FENCE_WITHOUT_DEVICE, DC_ON_ANOTHER_DEVICE},
        {"foreign-memory", DC_SYMPTOM_FOREIGN_MEMORY, DC_ON_ANOTHER_DEVICE},
        {"instance-ignored/launch", DC_SYMPTOM_LAUNCH_ELSEWHERE, DC_ON_ANOTHER_STREAM},
        {"instance-ignored/memset", DC_SYMPTOM_MEMSET_ELSEWHERE, DC_ON_ANOTHER_STREAM},
        {"instance-ignored/copy", DC_SYMPTOM_COPY_ELSEWHERE, DC_ON_ANOTHER_STREAM},
        {"instance-ignored/allocation", DC_SYMPTOM_ALLOCATION_ELSEWHERE, DC_ON_ANOTHER_DEVICE},
        {"instance-ignored/wait", DC_SYMPTOM_WAIT_ELSEWHERE, DC_ON_ANOTHER_STREAM},
        {"instance-ignored/global-fence", DC_SYMPTOM_GLOBAL_FENCE, DC_ON_DEFAULT_INSTANCE},
        {"instance-ignored/device-wait", DC_SYMPTOM_DEVICE_WAIT, DC_ON_DEFAULT_INSTANCE},
        {"unreported-work", DC_SYMPTOM_UNREPORTED_WORK, DC_ON_DEFAULT_INSTANCE},
        {"exception", DC_SYMPTOM_EXCEPTION, DC_ON_ANOTHER_DEVICE},
    };
    cr_assert_eq(DC_COUNT(wanted), DC_SYMPTOM_COUNT);
    for (size_t i = 0; i < DC_COUNT(wanted); i++) {
        dc_symptom found = DC_SYMPTOM_COUNT;
        cr_assert_eq(dc_symptom_find(wanted[i].name, &found), DC_OK, "%s", wanted[i].name);
        cr_assert_eq(found, wanted[i].symptom);
        cr_assert_eq(dc_symptom_table[found].needs, wanted[i].needs);
        dc_rule rule = dc_symptom_table[found].rule;
        if (found == DC_SYMPTOM_EXCEPTION)
            cr_assert_eq(rule, DC_RULE_LIMIT);
        else
            cr_assert_eq(strstr(wanted[i].name, dc_rules[rule].id), wanted[i].name);
    }
    dc_symptom untouched = DC_SYMPTOM_COUNT;
    cr_assert_eq(dc_symptom_find("instance-ignored", &untouched), DC_ERR_UNKNOWN);
    cr_assert_eq(untouched, DC_SYMPTOM_COUNT);
}

Test(known, a_row_accounts_for_its_own_symptoms_of_its_own_operation)
{
    cr_assert_str_eq(dc_known_defect_of(known, "rotate", DC_SYMPTOM_FOREIGN_MEMORY), "temporaries");
    cr_assert_str_eq(dc_known_defect_of(known, "rotate", DC_SYMPTOM_FENCE_WITHOUT_DEVICE),
                     "fences");
    cr_assert_null(dc_known_defect_of(known, "rotate_copy", DC_SYMPTOM_FOREIGN_MEMORY));
    cr_assert_null(dc_known_defect_of(known, "rotate", DC_SYMPTOM_GLOBAL_FENCE));

    dc_symptoms fence = DC_SYMPTOM_BIT(DC_SYMPTOM_GLOBAL_FENCE);
    cr_assert_eq(dc_known_new(known, "rotate", FOREIGN | NO_DEVICE | fence), fence);
    cr_assert_eq(dc_known_new(known, "copy", FOREIGN | NO_DEVICE), FOREIGN);
    cr_assert_eq(dc_known_new(known, "rotate", 0), 0);
}

static void expect(const dc_known_defect *row, dc_operation_result result, dc_known_standing wanted)
{
    /* The last lies beyond the count. */
    dc_operation_result results[] = {
        {.operation = "copy", .visited = {true}}, result, {"rotate", {true}, {~0u}}};
    dc_known_standing standing = dc_known_look_for(row, results, 2);
    cr_assert_eq(standing.found, wanted.found);
    cr_assert_eq(standing.gone, wanted.gone);
    cr_assert_eq(standing.untried, wanted.untried);
}

Test(known, a_symptom_has_gone_only_if_the_tour_went_where_it_shows)
{
    dc_symptoms all = rows[0].symptoms;
    expect(rows, (dc_operation_result){"other", {true, true, true}, {all}},
           (dc_known_standing){.untried = all});
    expect(rows, (dc_operation_result){"rotate", {true}, {0}},
           (dc_known_standing){.gone = UNREPORTED, .untried = FOREIGN | MEMSET});
    expect(rows, (dc_operation_result){"rotate", {true, true}, {UNREPORTED | NO_DEVICE}},
           (dc_known_standing){.found = UNREPORTED, .gone = MEMSET, .untried = FOREIGN});
    expect(rows, (dc_operation_result){"rotate", {false, false, true}, {0}},
           (dc_known_standing){.gone = all});
    expect(rows, (dc_operation_result){"rotate", {true, true, true}, {UNREPORTED, MEMSET, all}},
           (dc_known_standing){.found = all});
}

Test(known, a_defect_of_any_operation_needs_only_one)
{
    expect(&rows[1], (dc_operation_result){"fill", {true, true, true}, {0, 0, NO_DEVICE}},
           (dc_known_standing){.found = NO_DEVICE});
    expect(&rows[1], (dc_operation_result){"fill", {true, true, true}, {0}},
           (dc_known_standing){.gone = NO_DEVICE});
}

Test(known, the_first_symptom_and_the_last_can_go)
{
    dc_symptoms ends = DC_SYMPTOM_BIT(0) | DC_SYMPTOM_BIT(DC_SYMPTOM_COUNT - 1);
    expect(&(dc_known_defect){"ends", "fill", ends},
           (dc_operation_result){"fill", {true, true, true}, {0}},
           (dc_known_standing){.gone = ends});
}

Test(known, a_tour_of_the_default_instance_alone_finds_defects_but_clears_no_device)
{
    dc_symptoms mismatch = DC_SYMPTOM_BIT(DC_SYMPTOM_DEVICE_MISMATCH);
    const dc_known_defect row = {"both", "fill", mismatch | UNREPORTED};
    dc_known_standing standing =
        dc_known_look_for(&row, &(dc_operation_result){"fill", {true}, {UNREPORTED}}, 1);
    cr_assert(standing.found == UNREPORTED && standing.gone == 0 && standing.untried == mismatch);
}
