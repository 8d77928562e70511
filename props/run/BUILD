load("//bazel:cc.bzl", "dc_binary")
load("//bazel:property.bzl", "dc_properties")

dc_binary(
    name = "actor",
    testonly = True,
    srcs = ["actor.c"],
    linkopts = ["-pthread"],
    deps = [
        "//ref",
        "//src/conform/player:expand",
        "//src/sim:cuda_runtime",
    ],
)

dc_properties(
    name = "properties",
    size = "medium",
    srcs = [
        "harm_prop.c",
        "job.c",
        "job.h",
        "verdict_prop.c",
    ],
    data = [
        ":actor",
        "//src/cli:devcheck",
        "//src/sampler:libdevcheck_sampler.so",
    ],
    deps = [
        "//ref",
        "//src/base/text",
    ],
)
