load("//bazel:cc.bzl", "dc_binary", "dc_shared_library")
load("//bazel:kokkos.bzl", "kokkos_binary")

package(default_visibility = ["//:beyond_src"])

sh_binary(
    name = "bench",
    srcs = ["bench.sh"],
    data = [
        ":launcher",
        ":libempty_tool.so",
        "//gpu_tests:launch_overhead",
        "//src/checker:libdevcheck.so",
        "//src/sampler:libdevcheck_sampler.so",
    ],
)

dc_binary(
    name = "launcher",
    srcs = ["launcher.c"],
    deps = ["//src/inprocess/tool:table"],
)

dc_shared_library(
    name = "libempty_tool.so",
    srcs = ["empty_tool.c"],
    deps = ["//src/tool:abi"],
)

sh_binary(
    name = "slowdown",
    srcs = ["slowdown.sh"],
    data = [
        ":libfencing_timer.so",
        "//src/sampler:libdevcheck_sampler.so",
    ],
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

kokkos_binary(
    name = "stream",
    src = "stream.cpp",
)
