load("//bazel:cc.bzl", "dc_binary", "dc_library", "dc_shared_library", "dc_test")
load("//bazel:property.bzl", "dc_properties")

dc_library(
    name = "start",
    testonly = True,
    srcs = ["start.c"],
    hdrs = ["start.h"],
    deps = ["//src/sampler"],
)

dc_properties(
    name = "properties",
    srcs = [
        "callbacks_prop.c",
        "summary_prop.c",
    ],
    deps = [
        ":start",
        "@devcheck_jansson",
    ],
)

dc_test(
    name = "threads_test",
    srcs = ["threads_test.c"],
    tags = ["threads"],
    deps = [":start"],
)

dc_test(
    name = "intervals_test",
    srcs = ["intervals_test.c"],
    deps = ["//src/sampler:estimate"],
)

dc_binary(
    name = "host",
    testonly = True,
    srcs = ["host.c"],
    deps = ["//src/tool:table"],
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
        "//props/faults",
        "//props/harness",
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
