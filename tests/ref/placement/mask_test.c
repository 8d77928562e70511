#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "props/placement/launch.h"

#define UUID "5d1c9a3e-07b2-4f68-a1c4-9e0d3b7f2a56"
#define CUDA "CUDA_VISIBLE_DEVICES"
#define ROCR "ROCR_VISIBLE_DEVICES"
#define HIP "HIP_VISIBLE_DEVICES"
#define ZE "ZE_AFFINITY_MASK"

static const char *const uuids[] = {("GPU-" UUID), "GPU-aa01", "GPU-aa02", "GPU-b3"};

typedef struct {
    const char *settings, *gpus, *reasons; /* a GPU that cannot be numbered shows its name */
} example;

static void expect_one(dc_node_gpus node, example e)
{
    launch l = {0};
    launch_add_line(&l, e.settings);
    dc_process process = launch_process(&l, 0);
    dc_visible got;
    memset(&got, 0xff, sizeof got);
    dc_mask_apply(&process, &node, &got);
    char gpus[256] = "", *end = gpus;
    for (const dc_visible_gpu *g = got.gpus; g < got.gpus + got.count; g++) {
        end += sprintf(end, "%s", end > gpus ? " " : "");
        cr_expect(g->name.length == 0 || g->tile != DC_NONE || strchr("GM", *g->name.start), "%s",
                  e.settings);
        if (g->gpu == DC_NONE)
            end += sprintf(end, "%.*s", (int)g->name.length, g->name.start);
        else
            end += sprintf(end, g->tile == DC_NONE ? "%d" : "%d.%d", g->gpu, g->tile);
    }
    const char *reasons = spell_reasons(&got.reasons);
    cr_expect(!strcmp(gpus, e.gpus) &&
                  (e.reasons ? !strcmp(reasons, e.reasons) : got.reasons.outcome != DC_UNDECIDED),
              "%s: %s; %s", e.settings, gpus, reasons);
}

#define EXPECT_ALL(vendor, count, names, ...)                                                      \
    do {                                                                                           \
        static const example examples[] = {__VA_ARGS__};                                           \
        for (size_t i = 0; i < DC_COUNT(examples); i++)                                            \
            expect_one((dc_node_gpus){vendor, count, names}, examples[i]);                         \
    } while (0)

/* What the CUDA 13.0 driver did with one H200; the UUID is a stand-in for that GPU's. */
Test(masks, as_measured_on_the_cuda_driver)
{
    static const char *const one[] = {"0",
                                      "0,1",
                                      "0,-1",
                                      "0,",
                                      "0,abc",
                                      "00",
                                      "+0",
                                      "0x",
                                      "0.5",
                                      "0;1",
                                      " 0",
                                      "0 ",
                                      "GPU-5d1c9a3e-07b2-4f68-a1c4-9e0d3b7f2a56",
                                      "GPU-5D1C9A3E-07B2-4F68-A1C4-9E0D3B7F2A56",
                                      "GPU-5d1c",
                                      "0,GPU-5d1c9a3e-07b2-4f68-a1c4-9e0d3b7f2a56"};
    static const char *const none[] = {"",      "1,0",  "-1,0",
                                       ",0",    "all",  "NoDevFiles",
                                       "\"0\"", "GPU-", "gpu-5d1c9a3e-07b2-4f68-a1c4-9e0d3b7f2a56",
                                       UUID};
    const dc_node_gpus node = {DC_VENDOR_CUDA, 1, uuids};
    char settings[128];
    for (size_t i = 0; i < DC_COUNT(one); i++) {
        sprintf(settings, CUDA "='%s'", one[i]);
        expect_one(node, (example){settings, "0", NULL});
    }
    for (size_t i = 0; i < DC_COUNT(none); i++) {
        sprintf(settings, CUDA "='%s'", none[i]);
        expect_one(node,
                   (example){settings, "", i ? "cut-short:" CUDA " no-gpu:" CUDA : "no-gpu:" CUDA});
    }
    expect_one(node, (example){CUDA "=0,0", "", "named-twice:" CUDA ":1"});
    expect_one(node, (example){CUDA "=GPU-" UUID ",GPU-" UUID, "", "named-twice:" CUDA ":1"});
}

Test(masks, cuda)
{
    EXPECT_ALL(DC_VENDOR_CUDA, 4, uuids, {"", "0 1 2 3", ""},
               {CUDA "='2 , 1,'", "2 1", "mask:" CUDA ":2"},
               {CUDA "=0,2,-1,1", "0 2", "cut-short:" CUDA ":2 mask:" CUDA ":2"},
               {CUDA "='0, ,1'", "0", "cut-short:" CUDA ":1 mask:" CUDA ":1"},
               {CUDA "=4294967297", "", "cut-short:" CUDA " no-gpu:" CUDA},
               {CUDA "=1-3", "1", "read-as:" CUDA ":1 mask:" CUDA ":1"},
               {CUDA "=' GPU-b  ,GPU-AA02'", "3 2", "mask:" CUDA ":2"},
               {CUDA "=GPU-b33", "", "cut-short:" CUDA " no-gpu:" CUDA},
               {CUDA "=GPU_b3", "", "cut-short:" CUDA " no-gpu:" CUDA},
               {CUDA "=GPU-aa", "", "unverified:" CUDA " mask:" CUDA},
               {CUDA "=0,GPU-b3", "0 3", "unverified:" CUDA ":1 mask:" CUDA ":2"},
               {CUDA "=GPU-b3,0", "3 0", "unverified:" CUDA ":1 mask:" CUDA ":2"},
               {CUDA "=GPU-b3,MIG-1", "3 MIG-1",
                "name-taken:" CUDA ":1 unverified:" CUDA ":1 mask:" CUDA ":2"},
               {CUDA "=MIG-1,GPU-b3", "MIG-1 3",
                "name-taken:" CUDA " unverified:" CUDA ":1 mask:" CUDA ":2"},
               {CUDA "=MIG-GPU-b3/1/0", "MIG-GPU-b3/1/0", "name-taken:" CUDA " mask:" CUDA ":1"},
               {ROCR "=1 GPU_DEVICE_ORDINAL=1", "0 1 2 3",
                "other-mask:" ROCR " other-mask:GPU_DEVICE_ORDINAL"},
               {"CUDA_MPS_PIPE_DIRECTORY=/p", "0 1 2 3", "mps:CUDA_MPS_PIPE_DIRECTORY"});
}

Test(masks, names_that_cannot_be_looked_up)
{
    EXPECT_ALL(DC_VENDOR_CUDA, 2, NULL,
               {CUDA "=GPU-1,GPU-2", "GPU-1 GPU-2",
                "name-taken:" CUDA " name-taken:" CUDA ":1 mask:" CUDA ":2"},
               {CUDA "=GPU-1,GPU-2,GPU-3", "GPU-1 GPU-2", NULL},
               {CUDA "=GPU-1X,GPU_2", "GPU-1X", NULL}, {CUDA "=GPU-ab,GPU-A", "", NULL},
               {CUDA "=GPU-a,GPU-Ab", "", NULL}, {CUDA "='GPU-1 2'", "", NULL});
    EXPECT_ALL(DC_VENDOR_CUDA, 1, NULL,
               {CUDA "=MIG-1,MIG-2", "MIG-1 MIG-2",
                "name-taken:" CUDA " name-taken:" CUDA ":1 unverified:" CUDA ":1 mask:" CUDA ":2"});
    EXPECT_ALL(DC_VENDOR_HIP, 2, NULL, {ROCR "=GPU-1,GPU-2 " HIP "=1", "GPU-2", NULL},
               {ROCR "=GPU-12,GPU-3 " HIP "=GPU-34,GPU-1,GPU-5", "GPU-34 GPU-1", NULL},
               {ROCR "=GPU-1,0 " HIP "=GPU-12", "GPU-12",
                "name-taken:" ROCR " mask:" ROCR ":2 mask:" HIP ":1"},
               {ROCR "=GPU-2 " HIP "=GPU-3", "", NULL},
               {ROCR "=GPU-XX", "", "cut-short:" ROCR " no-gpu:" ROCR});
}

Test(masks, hip_stacks_on_rocr)
{
    EXPECT_ALL(
        DC_VENDOR_HIP, 4, uuids, {ROCR "=2,3 " HIP "=1", "3", "mask:" ROCR ":2 mask:" HIP ":1"},
        {ROCR "=1 " CUDA "=1", "", "mask:" ROCR ":1 cut-short:" CUDA " no-gpu:" CUDA},
        {ROCR "=1 " CUDA "=0", "1", NULL},
        {HIP "=1 " CUDA "=2", "1", "other-mask:" CUDA " mask:" HIP ":1"},
        {HIP "= " CUDA "=2", "2", "other-mask:" HIP " mask:" CUDA ":1"},
        {HIP "=", "0 1 2 3", "unverified:" HIP ":4"}, {ROCR "= " HIP "=0", "", "no-gpu:" ROCR},
        {ROCR "=01 " HIP "=0", "", "unverified:" ROCR " mask:" ROCR},
        {ROCR "='+1, GPU-b,0,3,2'", "1 3 0", "cut-short:" ROCR ":3 mask:" ROCR ":3"},
        {ROCR "=1,1,2", "1", "cut-short:" ROCR ":1 mask:" ROCR ":1"}, {ROCR "=1,2x", "1", NULL},
        {ROCR "=1,GPU-aa", "1", NULL}, {ROCR "=0,GPU-aa", "0", NULL}, {ROCR "=1,MIG-1", "1", NULL},
        {HIP "=1,1,0", "1 0", "repeat:" HIP ":1 mask:" HIP ":2"}, {HIP "=1,02", "1", NULL},
        {HIP "='1, 2'", "1", NULL}, {HIP "=1,,2", "1", NULL}, {HIP "=1,4294967298", "1", NULL},
        {HIP "=GPU-aa", "1", NULL}, {ROCR "=1,2 " HIP "=GPU-b", "", NULL},
        {"CUDA_MPS_PIPE_DIRECTORY=/p ONEAPI_DEVICE_SELECTOR=*:1", "0 1 2 3", ""});
}

Test(masks, level_zero_is_told_only_where_verified)
{
    EXPECT_ALL(DC_VENDOR_LEVEL_ZERO, 4, NULL, {ZE "=0,1,3", "0 1 3", "mask:" ZE ":3"},
               {"ONEAPI_DEVICE_SELECTOR=level_zero:gpu", "0 1 2 3", ""},
               {"ONEAPI_DEVICE_SELECTOR=level_zero:1,3", "1 3", "mask:ONEAPI_DEVICE_SELECTOR:2"},
               {"ONEAPI_DEVICE_SELECTOR=*:1", "0 1 2 3", "unverified:ONEAPI_DEVICE_SELECTOR"},
               {ZE "=2.1", "2.1", "mask:" ZE ":1"}, {ZE "=2.10", "2.10", "mask:" ZE ":1"},
               {ZE "=0,2,1", "0 2 1", "unverified:" ZE ":2 mask:" ZE ":3"},
               {ZE "=1,1,2", "1 2", "unverified:" ZE ":1 repeat:" ZE ":1 mask:" ZE ":2"},
               {ZE "=0,1.0", "0 1.0", "unverified:" ZE ":1 mask:" ZE ":2"},
               {ZE "=0.0,1", "0.0 1", "unverified:" ZE ":1 mask:" ZE ":2"},
               {ZE "=", "0 1 2 3", "unverified:" ZE ":4"},
               {ZE "=4", "", "unverified:" ZE " mask:" ZE},
               {ZE "=' 1'", "", "unverified:" ZE " mask:" ZE},
               {ZE "=1.", "", "unverified:" ZE " mask:" ZE});
    EXPECT_ALL(DC_VENDOR_LEVEL_ZERO, 1, NULL,
               {ZE "=0.0,0.1", "0.0 0.1", "unverified:" ZE ":1 mask:" ZE ":2"});
}

Test(masks, a_container_that_is_given_no_gpu_does_not_have_the_nodes_only_one)
{
    EXPECT_ALL(DC_VENDOR_CUDA, 1, NULL,
               {"NVIDIA_VISIBLE_DEVICES=none", "0", "container:NVIDIA_VISIBLE_DEVICES"},
               {"NVIDIA_VISIBLE_DEVICES=3", "0", ""});
}

Test(masks, at_the_limits_of_a_node)
{
    expect_one((dc_node_gpus){DC_VENDOR_CUDA, 0, NULL}, (example){CUDA "=0", "", "no-gpu"});
    expect_one((dc_node_gpus){DC_VENDOR_CUDA, 257, NULL}, (example){CUDA "=255,256", "255", NULL});
    char tiles[2048] = ZE "=", *end = strchr(tiles, '\0');
    for (int i = 0; i < 257; i++)
        end += sprintf(end, "0.%d,", i);
    dc_visible got;
    dc_mask_apply(&(dc_process){.environment = (const char *const[]){tiles, NULL}},
                  &(dc_node_gpus){DC_VENDOR_LEVEL_ZERO, 1, NULL}, &got);
    cr_expect_eq(got.count, 256);
    cr_expect(got.gpus[0].name.start == tiles + strlen(ZE "=") && got.gpus[0].name.length == 3);
}
