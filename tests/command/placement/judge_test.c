/* The judging of ranks that have run, which `assign` cannot reach. */
#include <criterion/criterion.h>
#include <string.h>

#include "props/placement/launch.h"
#include "ref/placement/place.h"
#include "src/command/placement/explain.h"

static void expect_observed(const char *settings, int32_t devices, int32_t ordinal,
                            const char *reasons)
{
    launch l = {0};
    launch_add_line(&l, settings);
    dc_process process = launch_process(&l, 0);
    dc_placement got = dc_place_observed(release_named("4.6"), &process, DC_VENDOR_CUDA, devices);
    cr_expect(got.ordinal == ordinal && !strcmp(spell_reasons(&got.reasons), reasons), "%s: %d, %s",
              settings, got.ordinal, spell_reasons(&got.reasons));
}

Test(observed, the_runtimes_count_overrules_the_masks)
{
    expect_observed("SLURM_LOCALID=3 CUDA_VISIBLE_DEVICES=4,5", 2, 1, "rank:SLURM_LOCALID:3");
    expect_observed("CUDA_VISIBLE_DEVICES=0,1,2", 2, 0, "cut-short:CUDA_VISIBLE_DEVICES:2 no-rank");
    expect_observed("CUDA_VISIBLE_DEVICES=9", 0, -1, "no-gpu:CUDA_VISIBLE_DEVICES");
    expect_observed("CUDA_VISIBLE_DEVICES=0,0", 1, 0, "no-rank");
    expect_observed("CUDA_VISIBLE_DEVICES=MIG-a,MIG-b CUDA_MPS_PIPE_DIRECTORY=/p", 1, 0, "no-rank");
    expect_observed("CUDA_VISIBLE_DEVICES=0-3", DC_NONE, -1,
                    "read-as:CUDA_VISIBLE_DEVICES no-rank");
    expect_observed("KOKKOS_MAP_DEVICE_ID_BY=random", 2, -1, "chance:KOKKOS_MAP_DEVICE_ID_BY");
}

Test(judge, every_reason_has_a_sentence_that_fits)
{
    char setting[1000] = "";
    memset(setting, '%', sizeof setting - 1);
    for (dc_why why = 0; why < DC_WHY_COUNT; why++) {
        json_t *text = dc_reason_text(dc_release_newest(), &(dc_reason){why, setting, INT32_MIN});
        cr_expect(json_string_length(text) > 10 && json_string_length(text) < 350, "%d", why);
        cr_expect_null(strchr(json_string_value(text), '$'));
        json_decref(text);
    }
}
