/* tour_kokkos: the program that is built against the user's Kokkos. gpu_tests starts it.
 *
 *     --describe                the build, as a line of JSON
 *     --tour [OPERATION]        every operation, or one, at each place
 *     --fuzz SECONDS SEED       random programs and settings
 *     --replay PROPERTY FILE    shrinks and shows a case that a fuzzer has saved */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu_tests/tour/fuzzer/campaign.h"
#include "gpu_tests/tour/player.h"
#include "gpu_tests/tour/start.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"

static int describe(void)
{
    tour_build build = tour_describe();
    printf("{\"record\":\"build\",\"backend\":\"%s\",\"version\":%u,\"operations\":%zu,"
           "\"headers\":\"",
           build.backend, build.version, tour_operation_count());
    dc_escape_print(stdout, DC_FOR_JSON, build.headers);
    printf("\",\"devices\":%d}\n", tour_device_count());
    return 0;
}

static bool is_wanted(size_t operation, const char *only)
{
    return !only || !strcmp(only, tour_operation_at(operation).name);
}

static int tour(const char *only)
{
    size_t wanted = 0;
    for (size_t operation = 0; operation < tour_operation_count(); operation++)
        wanted += is_wanted(operation, only);
    if (wanted == 0) {
        dc_say("this Kokkos's tour has no operation '%s'", dc_shown(only).text);
        return 2;
    }

    started_kokkos kokkos = start_kokkos();
    tour_instance *instances[3] = {kokkos.default_instance, tour_instance_on(kokkos.home)};
    size_t count = 2;
    if (kokkos.reach > 1)
        instances[count++] = tour_instance_on(started_device(&kokkos, 1));
    for (size_t i = 0; i < count; i++)
        for (size_t operation = 0; operation < tour_operation_count(); operation++)
            if (is_wanted(operation, only))
                tour_play(operation, instances[i], kokkos.home);
    while (count > 0)
        tour_instance_free(instances[--count]);
    tour_finalize();
    return 0;
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    if (!strcmp(mode, "--describe") && argc == 2)
        return describe();
    if (!strcmp(mode, "--tour") && argc <= 3)
        return tour(argv[2]);
    if (!strcmp(mode, "--fuzz") && argc == 4)
        return campaign_run(strtoull(argv[2], NULL, 10), strtoull(argv[3], NULL, 10));
    if (!strcmp(mode, "--replay") && argc == 4)
        return campaign_replay(argv[2], argv[3]);
    dc_say("start this program with `gpu_tests --tour --kokkos PROGRAM`");
    return 2;
}
