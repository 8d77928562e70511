load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

dc_library(
    name = "estimate",
    srcs = glob(["estimate*.c"]),
    hdrs = glob(["estimate*.h"]),
    copts = ["-fno-math-errno"],  # makes a square root one instruction, with no libm
)

# Exports the callbacks. Tests link it to drive it in their own process.
dc_library(
    name = "sampler",
    srcs = glob(
        ["*.c"],
        exclude = ["estimate*.c"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["estimate*.h"],
    ),
    copts = [
        "-fomit-frame-pointer",  # clang would spend six instructions a kernel on frames
        "-fno-plt",
    ],
    implementation_deps = [
        "//src/inprocess/runtime:cupti_library",
        "//src/inprocess/runtime:loaded",
        "@devcheck_cuda//:headers",
    ],
    linkopts = ["-pthread"],
    deps = [
        ":estimate",
        "//ref",
        "//src/base/system",
        "//src/base/text",
        "//src/inprocess/tool:chain",
    ],
    alwayslink = True,
)
