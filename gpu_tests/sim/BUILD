load("@rules_shell//shell:sh_library.bzl", "sh_library")
load("//bazel:cc.bzl", "dc_binary")

package(default_visibility = ["//:beyond_src"])

[alias(
    name = vendor,
    actual = "//src/sim:" + vendor,
) for vendor in [
    "cuda",
    "hip",
]]

sh_library(
    name = "shell",
    srcs = ["sim.sh"],
)

[
    dc_binary(
        name = name + "_app",
        srcs = [
            "app.c",
            "app_device.c",
            "app_device.h",
            "//src/sim:gpu.h",
        ],
        data = [libraries],
        deps = [
            "//src/sim:%s_runtime" % name,
            "//ref",
            "//src/conform/player:expand",
            "//src/inprocess/runtime:gpus",
        ],
    )
    for name, libraries in [
        ("cuda", ":cuda"),
        ("static_cuda", ":cuda"),
        ("hip", ":hip"),
    ]
]
