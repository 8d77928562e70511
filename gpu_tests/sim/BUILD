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
            "//src/sim:gpu.h",
        ],
        data = [libraries],
        deps = [
            "//src/sim:%s_runtime" % name,
            "//ref",
            "//src/inprocess/runtime:gpus",
            "//src/inprocess/tool:table",
        ],
    )
    for name, libraries in [
        ("cuda", ":cuda"),
        ("static_cuda", ":cuda"),
        ("hip", ":hip"),
    ]
]
