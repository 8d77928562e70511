load("//bazel:cc.bzl", "dc_binary", "dc_shared_library", "dc_test")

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
    deps = ["//src/inprocess/tool:table"],
)

dc_shared_library(
    name = "librecorder.so",
    testonly = True,
    srcs = ["recorder.c"],
    deps = ["//src/tool:abi"],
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
    "kokkos_test": [
        "//bench:libfencing_timer.so",
        "//bench:slowdown",
        "//bench:stream",
    ],
    "library_test": [],
    "summary_test": [],
}.items()]
