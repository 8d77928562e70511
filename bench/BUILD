load("@devcheck_cuda//:found.bzl", CUDA_REQUIRED = "REQUIRED")
load("@rules_shell//shell:sh_binary.bzl", "sh_binary")
load("//bazel:cc.bzl", "dc_binary", "dc_library", "dc_shared_library")
load("//bazel:kokkos.bzl", "kokkos_binary")

package(default_visibility = ["//:beyond_src"])

ON_THE_HOST = [
    ":launcher",
    ":libempty_tool.so",
    "//src/checker:libdevcheck.so",
]

ON_A_GPU = [
    ":launches",
    ":libcupti_peer.so",
]

[sh_binary(
    name = name,
    srcs = [name + ".sh"],
    data = data + [
        "common.sh",
        "//src/sampler:libdevcheck_sampler.so",
    ],
) for name, data in {
    "accuracy": ON_A_GPU,
    "bench": ON_THE_HOST,
    "gpu": ON_A_GPU + [
        ":paired",
        "//src/checker:libdevcheck.so",
        "//src/cli:devcheck",
    ],
    "slowdown": [":libfencing_timer.so"],
    "threads": ON_THE_HOST + [":paired"],
}.items()]

dc_library(
    name = "turns",
    hdrs = ["turns.h"],
)

dc_library(
    name = "ratio",
    srcs = ["ratio.c"],
    hdrs = ["ratio.h"],
    linkopts = ["-lm"],
)

dc_binary(
    name = "paired",
    srcs = ["paired.c"],
    deps = [":ratio"],
)

dc_binary(
    name = "launcher",
    srcs = ["launcher.c"],
    linkopts = ["-pthread"],
    deps = [
        ":turns",
        "//src/conform/player:expand",
    ],
)

dc_shared_library(
    name = "libempty_tool.so",
    srcs = ["empty_tool.c"],
    deps = ["//src/tool:abi"],
)

dc_shared_library(
    name = "libfencing_timer.so",
    srcs = ["fencing_timer.c"],
    linkopts = ["-pthread"],
    deps = [
        "//src/base/text",
        "//src/tool:abi",
    ],
)

dc_shared_library(
    name = "libcupti_peer.so",
    srcs = ["cupti_peer.c"],
    linkopts = ["-pthread"],
    target_compatible_with = CUDA_REQUIRED,
    deps = [
        "//src/inprocess/runtime:cupti_library",
        "//src/tool:abi",
        "@devcheck_cuda//:headers",
    ],
)

kokkos_binary(
    name = "launches",
    src = "launches.cpp",
    deps = [":turns"],
)

kokkos_binary(
    name = "stream",
    src = "stream.cpp",
)
