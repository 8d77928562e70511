load("@devcheck_cuda//:found.bzl", CUDA_REQUIRED = "REQUIRED")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_binary", "dc_shared_library", "dc_test")

package(default_visibility = ["//tests:__subpackages__"])

dc_test(
    name = "threads_test",
    srcs = ["threads_test.c"],
    tags = ["threads"],
    deps = ["//props/sampler:start"],
)

dc_test(
    name = "intervals_test",
    srcs = ["intervals_test.c"],
    deps = ["//src/inprocess/sampler:estimate"],
)

dc_binary(
    name = "host",
    testonly = True,
    srcs = ["host.c"],
    linkopts = ["-pthread"],
    deps = ["//src/conform/player"],
)

dc_shared_library(
    name = "librecorder.so",
    testonly = True,
    srcs = ["recorder.c"],
    deps = ["//src/tool:abi"],
)

dc_binary(
    name = "libcuda.so",
    testonly = True,
    srcs = ["activity.c"],
    linkopts = ["-pthread"],
    linkshared = True,
    target_compatible_with = CUDA_REQUIRED,
    deps = ["@devcheck_cuda//:headers"],
)

[sh_test(
    name = name,
    size = "small",
    srcs = [name + ".sh"],
    data = [
        "common.sh",
        ":host",
        ":librecorder.so",
        "//src/checker:libdevcheck.so",
        "//src/sampler:libdevcheck_sampler.so",
    ] + data,
    deps = [
        "//tests/faults",
        "//tests/harness",
    ],
) for name, data in {
    "faults_test": [],
    "gpu_clock_test": [":libcuda.so"],
    "kokkos_test": [
        "//bench:libfencing_timer.so",
        "//bench:slowdown",
        "//bench:stream",
    ],
    "library_test": [],
    "lifetime_test": [],
    "summary_test": [],
}.items()]
