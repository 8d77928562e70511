load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "team_test",
    srcs = ["team_test.c"],
    local_defines = ["DC_GUARD_NO_MPI"],
    deps = [
        "//src/guard",
        "//src/inprocess/runtime:gpus",
    ],
)
