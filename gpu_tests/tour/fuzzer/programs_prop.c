#include <inttypes.h>

#include "gpu_tests/tour/fuzzer/live.h"
#include "gpu_tests/tour/fuzzer/program.h"
#include "gpu_tests/tour/fuzzer/properties.h"

bool properties_show_cases;

static void print_finding(const live_finding *finding)
{
    const dc_visit *visit = &finding->visit;
    const dc_tour_evidence *evidence = &visit->evidence[finding->symptom];
    printf("\n  %s: %s, which no known defect accounts for", visit->operation.text,
           dc_symptom_table[finding->symptom].name);
    if (evidence->has_work)
        printf(";\n  seen on device %" PRIu32 ", stream %" PRIu64, evidence->work.ordinal,
               evidence->work.stream);
    if (*evidence->label.text)
        printf(";\n  in or after \"%s\"", evidence->label.text);
    putchar('\n');
}

static void free_instances(tour_instance **instances)
{
    for (size_t i = 1; i <= PROGRAM_STEPS_MAX; i++)
        tour_instance_free(instances[i]);
}

DC_PROPERTY(kokkos_programs, 100)
{
    static started_kokkos kokkos;
    if (!kokkos.default_instance)
        kokkos = live_start();
    program drawn;
    program_draw(c, &drawn);
    if (properties_show_cases) {
        program_print(stdout, &drawn, &kokkos);
        fflush(stdout);
    }

    tour_instance *instances[PROGRAM_STEPS_MAX + 1] = {kokkos.default_instance};
    for (size_t i = 0; i < drawn.count && !live_first_finding(); i++) {
        program_play_step(&drawn.steps[i], &kokkos, instances);
        if (drawn.steps[i].kind == STEP_CALL)
            dc_case_check(c, true, __FILE__, __LINE__, "a call returns");
    }
    free_instances(instances);
    live_flush();

    const live_finding *finding = live_first_finding();
    if (!finding)
        return;
    print_finding(finding);
    /* The name stands as the condition, so that shrinking keeps to this symptom. */
    dc_case_check(c, false, __FILE__, __LINE__, dc_symptom_table[finding->symptom].name);
}
